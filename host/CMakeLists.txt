# Each file uses only those before it.
set(kernel_files
    shared/shared.h simd/math.cl simd/lanes.cl simd/real.cl simd/vec.cl simd/bundles.cl simd/angles.cl
    shared/scene.cl
    material/texture.cl material/fresnel.cl material/diffuse.cl material/ggx.cl material/sheen.cl
    material/albedo.cl material/anisotropy.cl material/thin_film.cl material/dispersion.cl
    material/bsdf.cl material/material.cl material/iridescence.cl material/layers.cl
    shapes/rays.cl shapes/surface.cl shapes/instance.cl shapes/sphere.cl shapes/cylinder.cl shapes/plane.cl
    shapes/triangle.cl shapes/mesh.cl shapes/shapes.cl shapes/glass.cl shapes/alpha_test.cl shapes/closest.cl
    walk/box.cl walk/beside_tree.cl walk/walk.cl walk/leaf.cl walk/traversal.cl walk/stream.cl
    walk/beam_leaves.cl walk/packet.cl walk/few_shapes.cl
    material/surface_material.cl
    light/sky.cl light/light_tree.cl light/emitters.cl light/light.cl light/caustics.cl
    integrator/sampler.cl integrator/camera.cl integrator/guide.cl integrator/media.cl integrator/scatter.cl
    integrator/floor.cl integrator/path.cl integrator/effort.cl integrator/bounce.cl integrator/photon.cl
    integrator/pool.cl integrator/jobs.cl
    entry_render.cl entry_staged.cl entry_film.cl entry_photons.cl entry_guide.cl entry_floor.cl
    entry_hits.cl)
list(TRANSFORM kernel_files PREPEND "${PROJECT_SOURCE_DIR}/kernels/")
add_library(cltrace_shared INTERFACE)
target_include_directories(cltrace_shared INTERFACE "${PROJECT_SOURCE_DIR}/kernels/shared")
add_library(cltrace_header INTERFACE)
target_include_directories(cltrace_header INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")

add_layer(base LIBRARIES ${CMAKE_DL_LIBS} PkgConfig::JANSSON ZLIB::ZLIB Threads::Threads m)
add_layer(image USES base EXCEPT stb_image.c exr_write.c
  LIBRARIES PkgConfig::DEFLATE PNG::PNG OpenMP::OpenMP_C)
add_layer(options USES base header)
add_layer(scene USES options image shared LIBRARIES OpenMP::OpenMP_C)
add_layer(shot USES scene LIBRARIES PkgConfig::JANSSON OpenMP::OpenMP_C)
add_layer(film USES shot LIBRARIES PkgConfig::JANSSON ZLIB::ZLIB)
add_layer(import USES shot EXCEPT assimp/ common/xml.c 3mf/
  LIBRARIES PkgConfig::JANSSON OpenMP::OpenMP_C ZLIB::ZLIB)
add_layer(edit USES import LIBRARIES OpenMP::OpenMP_C)
add_layer(output USES film import LIBRARIES PkgConfig::JANSSON)
add_layer(bvh USES base shared LIBRARIES OpenMP::OpenMP_C)
add_layer(device USES base LIBRARIES OpenCL::OpenCL OpenMP::OpenMP_C Threads::Threads ZLIB::ZLIB)
add_layer(pack USES shot bvh device EXCEPT make_tables.c LIBRARIES OpenMP::OpenMP_C)
add_layer(reference USES film LIBRARIES OpenMP::OpenMP_C)
add_layer(render USES pack reference LIBRARIES OpenMP::OpenMP_C Threads::Threads)
add_layer(trial USES import render)
add_layer(api USES edit output trial LIBRARIES PkgConfig::JANSSON OpenMP::OpenMP_C)

add_feature(base UNPACKING libarchive libarchive-dev)
add_feature(image JPEG libturbojpeg libturbojpeg0-dev)
add_feature(image WEBP libwebp libwebp-dev)
add_feature(import MESHOPT meshoptimizer libmeshoptimizer-dev)
add_feature(import DRACO draco libdraco-dev gltf/draco.cpp)
add_feature(import EXPAT expat libexpat1-dev common/xml.c)
if(EXPAT_FOUND)
  add_feature(import ARCHIVE libarchive libarchive-dev 3mf/*.c)
endif()
add_feature(import ASSIMP assimp libassimp-dev assimp/*.c)
add_feature(image STB stb libstb-dev stb_image.c)
add_feature(image EXR OpenEXR libopenexr-dev exr.cpp exr_write.c)

embed_text(cltrace_import cltrace_demo_json "${PROJECT_SOURCE_DIR}/examples/bouncing-spheres.json")
embed_text(cltrace_render cltrace_kernel_source LINE_MARKS ${kernel_files})

add_executable(make_tables pack/make_tables.c)
target_link_libraries(make_tables PRIVATE cltrace_base cltrace_shared OpenMP::OpenMP_C)
# It would take half a minute in a build that is not optimised.
target_compile_options(make_tables PRIVATE -O2 -fno-sanitize=all)
add_custom_command(OUTPUT tables.c COMMAND make_tables tables.c DEPENDS make_tables)
target_sources(cltrace_pack PRIVATE tables.c)

get_property(layers GLOBAL PROPERTY CLTRACE_LAYERS)
add_library(cltrace_static STATIC)
target_link_libraries(cltrace_static PUBLIC cltrace_header PRIVATE ${layers})

add_library(cltrace SHARED)
add_library(cltrace::cltrace ALIAS cltrace)
target_link_libraries(cltrace PRIVATE ${layers})
target_include_directories(cltrace PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                          "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
# The C++ adapters would export their templates.
target_link_options(cltrace PRIVATE
  "$<IF:$<PLATFORM_ID:Darwin>,LINKER:-exported_symbol$<COMMA>_cltrace_*,LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map>")
set_target_properties(cltrace PROPERTIES VERSION 1.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH} SOVERSION 1)

# For tests and benchmarks: the library with its inner headers.
add_library(cltrace_internals INTERFACE)
target_link_libraries(cltrace_internals INTERFACE cltrace_static)
target_include_directories(cltrace_internals INTERFACE . "${PROJECT_SOURCE_DIR}/kernels/shared")

add_library(cltrace_command_line STATIC cli/idle_options.c cli/message.c cli/option_table.c cli/options.c
                                   cli/outputs.c)
expose_folder(cltrace_command_line cli)
target_link_libraries(cltrace_command_line PUBLIC cltrace_static)
add_library(cltrace_command OBJECT cli/batch.c cli/cache_folder.c cli/helper.c cli/interrupt.c cli/main.c
                                   cli/merge.c cli/picture.c cli/progress.c cli/reel.c cli/source.c
                                   cli/tally.c cli/trials.c cli/views.c)
target_link_libraries(cltrace_command PUBLIC cltrace_command_line Threads::Threads)

add_subdirectory(serve)

function(add_command target name source)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE cltrace_command ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
                                             RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

add_command(cltrace_cli cltrace cli/cluster_alone.c)
find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
  message(STATUS "MPI: found")
  add_command(cltrace_mpi cltrace-mpi cli/cluster_mpi.c MPI::MPI_C)
else()
  message(STATUS "MPI: left out; it needs the package libopenmpi-dev")
endif()

add_executable(make_manual cli/make_manual.c)
target_link_libraries(make_manual PRIVATE cltrace_command_line)
add_custom_command(OUTPUT cltrace.1 cltrace.bash COMMAND make_manual cltrace.1 cltrace.bash
                   DEPENDS make_manual)
add_custom_target(cltrace_manual ALL DEPENDS cltrace.1 cltrace.bash)

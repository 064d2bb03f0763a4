# Each file uses only those before it.
set(kernel_files
    shared.h math.cl lanes.cl real.cl vec.cl groups.cl scene.cl rays.cl box.cl sphere.cl cylinder.cl
    plane.cl holes.cl triangle.cl walk.cl leaf.cl traversal.cl stream.cl packet.cl few_shapes.cl hits.cl
    angles.cl sampler.cl surface.cl camera.cl texture.cl sky.cl
    light_tree.cl light.cl fresnel.cl diffuse.cl ggx.cl sheen.cl albedo.cl bsdf.cl material.cl
    mesh.cl scatter.cl path.cl pool.cl jobs.cl entry_render.cl entry_staged.cl entry_film.cl
    entry_hits.cl)
list(TRANSFORM kernel_files PREPEND "${PROJECT_SOURCE_DIR}/kernels/")
add_library(cltrace_shared INTERFACE)
target_include_directories(cltrace_shared INTERFACE "${PROJECT_SOURCE_DIR}/kernels")
add_library(cltrace_header INTERFACE)
target_include_directories(cltrace_header INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")

add_layer(base
  SOURCES array.c destination.c error.c file_bytes.c file_lock.c json_output.c name_table.c
          output_file.c path.c temporary.c text.c text_file.c transform.c
  LIBRARIES PkgConfig::JANSSON ZLIB::ZLIB Threads::Threads m)
add_layer(image USES base
  SOURCES bitmap_read.c colormap.c denoise.c image.c image_read.c image_write.c layered.c pfm.c
          png_write.c tonemap.c
  LIBRARIES ${CMAKE_DL_LIBS} PkgConfig::DEFLATE PNG::PNG OpenMP::OpenMP_C)
add_layer(scene USES image
  SOURCES camera_json.c checkpoint.c elements.c environment_map.c extent.c fingerprint.c framing.c
          material.c mesh.c part.c particles.c rendering.c scene.c shot.c stage.c
  LIBRARIES PkgConfig::JANSSON ZLIB::ZLIB)
add_layer(import USES scene shared
  SOURCES import.c assets.c camera_file.c
          json_fields.c json_lighting.c json_material.c json_model.c json_objects.c
          json_particles.c json_scene.c
          model.c gltf.c gltf_accessor.c gltf_buffers.c gltf_counts.c gltf_material.c gltf_mesh.c
          gltf_nodes.c gltf_pose.c gltf_stage.c
          mtl.c obj.c ply.c ply_file.c polygons.c stl.c triangulate.c
          particle_file.c particle_table.c atom_names.c bonds.c csv.c frame_arrange.c frame_style.c
          gro.c lammps.c mmcif.c pdb.c ply_cloud.c trajectory.c xyz.c
  LIBRARIES PkgConfig::JANSSON OpenMP::OpenMP_C ZLIB::ZLIB)
add_layer(output USES import
  SOURCES guard.c picture_files.c
  LIBRARIES PkgConfig::JANSSON)
add_layer(bvh USES base shared
  SOURCES build.c compress.c flatten.c split_median.c split_sah.c split_space.c
  LIBRARIES OpenMP::OpenMP_C)
add_layer(device USES base
  SOURCES buffer.c cache.c catalog.c chain.c device.c fork.c pacer.c program.c
  LIBRARIES OpenCL::OpenCL OpenMP::OpenMP_C Threads::Threads ZLIB::ZLIB)
add_layer(render USES scene bvh device
  SOURCES device_scene.c dispatcher.c engine.c film_transfer.c integrator.c large_array.c noise.c
          tile_board.c tiles.c tuning.c wavefront.c worker.c
          layout.c light_tree.c mesh_plan.c pack_camera.c pack_far_lights.c
          pack_floor.c pack_geometry.c pack_materials.c pack_meshes.c pack_near_lights.c
          pack_shapes.c pack_textures.c placement.c ray_batch.c render.c tracer.c
  LIBRARIES OpenMP::OpenMP_C Threads::Threads)
add_layer(reference USES scene
  SOURCES agreement.c render.c scatter.c shapes.c sky.c tree.c trial_scene.c
  LIBRARIES OpenMP::OpenMP_C)
add_layer(trial USES import render reference
  SOURCES forms.c report.c scenes.c self_test.c series.c swatches.c tune.c)
add_layer(api USES header output trial
  SOURCES building.c camera_file.c command.c denoiser.c device.c image.c parts.c rays.c render.c
          renderer.c reports.c scene.c settings.c status.c trials.c
  LIBRARIES PkgConfig::JANSSON OpenMP::OpenMP_C)

add_feature(image JPEG libturbojpeg libturbojpeg0-dev)
add_feature(image WEBP libwebp libwebp-dev)
add_feature(import MESHOPT meshoptimizer libmeshoptimizer-dev)
add_feature(import DRACO draco libdraco-dev draco.cpp)
add_feature(import ASSIMP assimp libassimp-dev assimp.c assimp_files.c assimp_material.c
            assimp_stage.c isolation.c model_transfer.c)
add_feature(image STB stb libstb-dev legend.c stb_image.c)
add_feature(image EXR OpenEXR libopenexr-dev exr.cpp)

embed_text(cltrace_import cltrace_demo_json "${PROJECT_SOURCE_DIR}/examples/bouncing-spheres.json")
embed_text(cltrace_render cltrace_kernel_source LINE_MARKS ${kernel_files})

add_executable(make_tables render/make_tables.c)
target_link_libraries(make_tables PRIVATE cltrace_base cltrace_shared OpenMP::OpenMP_C)
add_custom_command(OUTPUT tables.c COMMAND make_tables tables.c DEPENDS make_tables)
target_sources(cltrace_render PRIVATE tables.c)

get_property(layers GLOBAL PROPERTY CLTRACE_LAYERS)
add_library(cltrace_static STATIC)
target_link_libraries(cltrace_static PUBLIC cltrace_header PRIVATE ${layers})

add_library(cltrace SHARED)
add_library(cltrace::cltrace ALIAS cltrace)
target_link_libraries(cltrace PRIVATE ${layers})
target_include_directories(cltrace PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                          "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
# The C++ adapters would export their templates.
target_link_options(cltrace PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
# Callers hold the structs by value, so a version that adds a field needs a new name.
set_target_properties(cltrace PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# For tests and benchmarks: the library with its inner headers.
add_library(cltrace_internals INTERFACE)
target_link_libraries(cltrace_internals INTERFACE cltrace_static)
target_include_directories(cltrace_internals INTERFACE . "${PROJECT_SOURCE_DIR}/kernels")

add_library(cltrace_options STATIC cli/idle_options.c cli/message.c cli/option_table.c cli/options.c
                                   cli/outputs.c cli/values.c)
expose_folder(cltrace_options cli)
target_link_libraries(cltrace_options PUBLIC cltrace_static)
add_library(cltrace_command OBJECT cli/batch.c cli/cache_folder.c cli/helper.c cli/interrupt.c cli/main.c
                                   cli/merge.c cli/picture.c cli/progress.c cli/source.c cli/trials.c)
target_link_libraries(cltrace_command PUBLIC cltrace_options Threads::Threads)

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

add_executable(make_manual cli/make_manual.c cli/option_table.c)
expose_folder(make_manual cli)
target_link_libraries(make_manual PRIVATE cltrace_header)
add_custom_command(OUTPUT cltrace.1 cltrace.bash COMMAND make_manual cltrace.1 cltrace.bash
                   DEPENDS make_manual)
add_custom_target(cltrace_manual ALL DEPENDS cltrace.1 cltrace.bash)

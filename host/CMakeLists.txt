# Each file uses only those before it.
set(kernel_files
    shared.h math.cl lanes.cl real.cl vec.cl groups.cl scene.cl rays.cl box.cl sphere.cl cylinder.cl
    plane.cl holes.cl triangle.cl walk.cl leaf.cl traversal.cl stream.cl packet.cl few_shapes.cl hits.cl
    angles.cl sampler.cl surface.cl camera.cl texture.cl sky.cl
    light_tree.cl light.cl fresnel.cl diffuse.cl ggx.cl sheen.cl albedo.cl bsdf.cl material.cl
    mesh.cl scatter.cl path.cl pool.cl jobs.cl entry_render.cl entry_hits.cl)
list(TRANSFORM kernel_files PREPEND "${PROJECT_SOURCE_DIR}/kernels/")
add_library(cltrace_shared INTERFACE)
target_include_directories(cltrace_shared INTERFACE "${PROJECT_SOURCE_DIR}/kernels")
add_library(cltrace_header INTERFACE)
target_include_directories(cltrace_header INTERFACE "${PROJECT_SOURCE_DIR}/include")

add_layer(base
  SOURCES array.c error.c file_bytes.c output_file.c path.c text.c text_file.c transform.c
  LIBRARIES ZLIB::ZLIB m)
add_layer(image USES base
  SOURCES bitmap_read.c colormap.c image.c image_read.c image_write.c pfm.c tonemap.c
  LIBRARIES PNG::PNG OpenMP::OpenMP_C)
add_layer(scene USES image
  SOURCES elements.c environment_map.c extent.c framing.c material.c mesh.c particles.c scene.c
          shot.c stage.c)
add_layer(import USES scene shared
  SOURCES import.c assets.c
          json_fields.c json_lighting.c json_material.c json_model.c json_objects.c
          json_particles.c json_scene.c
          model.c gltf.c gltf_accessor.c gltf_buffers.c gltf_material.c gltf_mesh.c gltf_nodes.c
          gltf_pose.c gltf_stage.c mtl.c obj.c ply.c ply_file.c polygons.c stl.c triangulate.c
          particle_file.c particle_table.c atom_names.c bonds.c csv.c frame_arrange.c frame_style.c
          gro.c lammps.c mmcif.c pdb.c ply_cloud.c trajectory.c xyz.c
  LIBRARIES PkgConfig::JANSSON OpenMP::OpenMP_C ZLIB::ZLIB)
add_layer(bvh USES base shared
  SOURCES build.c compress.c flatten.c split_median.c split_sah.c split_space.c
  LIBRARIES OpenMP::OpenMP_C)
add_layer(device USES base
  SOURCES binary_cache.c buffer.c catalog.c device.c launch.c pacer.c program.c
  LIBRARIES OpenCL::OpenCL ZLIB::ZLIB)
add_layer(render USES scene bvh device
  SOURCES device_scene.c large_array.c
          layout.c light_tree.c mesh_plan.c pack_camera.c pack_far_lights.c
          pack_floor.c pack_geometry.c pack_materials.c pack_meshes.c pack_near_lights.c
          pack_shapes.c pack_textures.c pixel_order.c placement.c ray_batch.c render.c tracer.c
  LIBRARIES OpenMP::OpenMP_C)
add_layer(reference USES scene
  SOURCES agreement.c render.c scatter.c shapes.c sky.c tree.c
  LIBRARIES OpenMP::OpenMP_C)
add_layer(api USES header import render reference
  SOURCES device.c image.c render.c reports.c scene.c settings.c status.c
  LIBRARIES PkgConfig::JANSSON)

add_feature(image JPEG libturbojpeg libturbojpeg0-dev)
add_feature(image WEBP libwebp libwebp-dev)
add_feature(import MESHOPT meshoptimizer libmeshoptimizer-dev)
add_feature(import DRACO draco libdraco-dev draco.cpp)
add_feature(import ASSIMP assimp libassimp-dev assimp.c assimp_files.c assimp_material.c
            assimp_stage.c)
add_feature(image STB stb libstb-dev legend.c stb_image.c)
add_feature(image EXR OpenEXR libopenexr-dev exr.cpp)

embed_text(cltrace_import cltrace_demo_json "${PROJECT_SOURCE_DIR}/examples/bouncing-spheres.json")
embed_text(cltrace_render cltrace_kernel_source LINE_MARKS ${kernel_files})

add_executable(make_tables render/make_tables.c)
target_link_libraries(make_tables PRIVATE cltrace_base cltrace_shared OpenMP::OpenMP_C)
add_custom_command(OUTPUT tables.c COMMAND make_tables tables.c DEPENDS make_tables)
target_sources(cltrace_render PRIVATE tables.c)

get_property(layers GLOBAL PROPERTY CLTRACE_LAYERS)
add_library(cltrace STATIC)
target_link_libraries(cltrace PUBLIC cltrace_header PRIVATE ${layers})

# For tests and benchmarks: the library with its inner headers.
add_library(cltrace_internals INTERFACE)
target_link_libraries(cltrace_internals INTERFACE cltrace)
target_include_directories(cltrace_internals INTERFACE . "${PROJECT_SOURCE_DIR}/kernels")

add_executable(cltrace_cli cli/main.c cli/options.c cli/outputs.c cli/progress.c cli/values.c)
expose_folder(cltrace_cli cli)
target_link_libraries(cltrace_cli PRIVATE cltrace)
set_target_properties(cltrace_cli PROPERTIES OUTPUT_NAME cltrace
                                             RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

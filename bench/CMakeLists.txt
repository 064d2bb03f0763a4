add_library(bench_common STATIC common.c in_child.c workloads.c)
target_link_libraries(bench_common PUBLIC cltrace_internals)

function(add_benchmark name)
  add_executable(cltrace-${name} ${name}.c)
  target_link_libraries(cltrace-${name} PRIVATE bench_common ${ARGN})
  set_target_properties(cltrace-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

add_benchmark(lanes)
embed_text(cltrace-lanes lanes_kernel_source "${CMAKE_CURRENT_SOURCE_DIR}/lanes.cl")
add_benchmark(scaling)
add_benchmark(particles)
add_benchmark(stage)
if(TARGET PkgConfig::ASSIMP)
  add_benchmark(loading PkgConfig::ASSIMP)
endif()

add_library(cltrace-stand-in MODULE stand_in/objects.c stand_in/timeline.c)
target_link_libraries(cltrace-stand-in PRIVATE cltrace_shared Threads::Threads)
target_include_directories(cltrace-stand-in PRIVATE "${PROJECT_SOURCE_DIR}/host")
set_target_properties(cltrace-stand-in PROPERTIES C_VISIBILITY_PRESET default
                                                  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(CLTRACE_PEERS)
  find_library(EMBREE_LIBRARY embree4 HINTS "${CLTRACE_PEERS}/lib" REQUIRED)
  find_library(OSPRAY_LIBRARY ospray HINTS "${CLTRACE_PEERS}/lib" REQUIRED)
  add_benchmark(embree "${EMBREE_LIBRARY}" OpenMP::OpenMP_C)
  target_sources(cltrace-embree PRIVATE embree_scene.c)
  add_benchmark(memory "${OSPRAY_LIBRARY}")
  foreach(target cltrace-embree cltrace-memory)
    target_include_directories(${target} SYSTEM PRIVATE "${CLTRACE_PEERS}/include")
    # The peers need the newer C++ runtime that comes with them.
    target_link_directories(${target} PRIVATE "${CLTRACE_PEERS}/lib")
    set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                               INSTALL_RPATH "${CLTRACE_PEERS}/lib")
  endforeach()
endif()

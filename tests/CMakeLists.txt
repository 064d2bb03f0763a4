pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
require_found(CMOCKA_FOUND "libcmocka-dev (or -DCLTRACE_TESTS=OFF)")
require_found(STB_FOUND "libstb-dev (or -DCLTRACE_TESTS=OFF)")
require_found(WEBP_FOUND "libwebp-dev (or -DCLTRACE_TESTS=OFF)")

add_library(test_support STATIC support/command.c support/files.c support/models.c support/rendering.c
                                support/scenes.c)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC cltrace_internals PkgConfig::CMOCKA PkgConfig::JANSSON
                                          PkgConfig::STB PkgConfig::WEBP PNG::PNG ZLIB::ZLIB OpenMP::OpenMP_C)

# Compiled in every build, so that it keeps up with the code.
add_library(fuzz_targets OBJECT fuzz/main.c fuzz/mutator.c fuzz/request.c fuzz/targets.c)
target_include_directories(fuzz_targets PRIVATE .)
target_link_libraries(fuzz_targets PUBLIC cltrace_internals cltrace_requests ZLIB::ZLIB)
if(CLTRACE_FUZZ)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)
endif()

set(environment
    "PATH=${PROJECT_BINARY_DIR}:$ENV{PATH}" "CLTRACE_DATA=${CLTRACE_DATA}"
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0"
    # LLVM replaces a thread's signal stack, and ASan fails to unmap that one when the thread ends.
    ASAN_OPTIONS=use_sigaltstack=0
    # Left on, PoCL's handler would hide a division by zero in host code.
    POCL_SIGFPE_HANDLER=0
    # Idle OpenMP threads would spin on the cores that the device and other tests need.
    OMP_WAIT_POLICY=passive)

function(add_tests label)
  if(NOT TARGET ${label}_tests)
    add_custom_target(${label}_tests)
  endif()
  foreach(name IN LISTS ARGN)
    file(GLOB source "*/test_${name}.c")
    add_executable(test_${name} ${source})
    target_link_libraries(test_${name} PRIVATE test_support)
    add_dependencies(test_${name} cltrace_cli)
    add_dependencies(${label}_tests test_${name})
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties(${name} PROPERTIES LABELS ${label} ENVIRONMENT "${environment}")
  endforeach()
endfunction()

# Sets `names` to the tests in a folder, but for those that are listed.
function(tests_in folder names)
  file(GLOB found CONFIGURE_DEPENDS "${folder}/test_*.c")
  list(TRANSFORM found REPLACE "^.*/test_(.*)\\.c$" "\\1")
  list(REMOVE_ITEM found ${ARGN})
  set(${names} ${found} PARENT_SCOPE)
endfunction()
tests_in(import reader_tests real_files)
tests_in(kernels kernel_tests oclgrind)

add_tests(host ${reader_tests} api api_scenes batches bvh camera camera_file command devices engine
          failures image_files launches options outputs parts tile_board)
add_tests(models series stage)
target_link_libraries(test_devices PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_link_libraries(test_engine PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_sources(test_failures PRIVATE faults/allocator.c faults/faults.c faults/opencl.c)
target_link_libraries(test_failures PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
# The program defines all that it needs of OpenCL, but passes the calls on.
target_link_options(test_failures PRIVATE LINKER:--no-as-needed)
add_tests(edits edits routes)
# The files that these write are the fuzzer's seeds.
list(REMOVE_ITEM reader_tests confinement limits)
set_property(TEST ${reader_tests} camera_file command image_files APPEND PROPERTY LABELS seeds)
# scripts/test-drivers runs these too.
set_property(TEST edits engine failures launches APPEND PROPERTY LABELS drivers)
add_tests(processes interrupts processes ranks)
if(TARGET cltrace_mpi)
  add_dependencies(test_ranks cltrace_mpi)
endif()
add_tests(kernels ${kernel_tests} film large_scenes lighting precision)
add_tests(tune tune)
add_library(garbage MODULE faults/garbage.c)
target_include_directories(garbage PRIVATE .)
target_link_libraries(garbage PRIVATE ${CMAKE_DL_LIBS})
target_sources(test_forms PRIVATE faults/garbage.c)
set_tests_properties(forms PROPERTIES COST 150)
option(CLTRACE_TEST_OCLGRIND "Run the kernels on Oclgrind, which Debian 13 lacks" OFF)
if(CLTRACE_TEST_OCLGRIND)
  add_tests(oclgrind oclgrind)
  add_dependencies(test_oclgrind garbage)
  set_property(TEST oclgrind APPEND PROPERTY ENVIRONMENT "GARBAGE_LIBRARY=$<TARGET_FILE:garbage>")
  # The longest tests start first.
  set_tests_properties(oclgrind PROPERTIES COST 200)
endif()
if(CLTRACE_DATA)
  add_tests(data real_files real_forms)
endif()

if(CLTRACE_OIDN)
  add_tests(denoise denoise)
  set_property(TEST denoise APPEND PROPERTY ENVIRONMENT "CLTRACE_OIDN=${CLTRACE_OIDN}")
endif()

if(NOT CLTRACE_SANITIZE)
  add_test(NAME install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install" "${PROJECT_BINARY_DIR}")
  set_tests_properties(install PROPERTIES LABELS install COST 90)
  add_subdirectory(viewer)
endif()

if(CLTRACE_TEST_SANITIZED)
  add_test(NAME sanitizers
           COMMAND "${CMAKE_CTEST_COMMAND}" --build-and-test "${PROJECT_SOURCE_DIR}"
                   "${PROJECT_BINARY_DIR}/sanitized" --build-generator "${CMAKE_GENERATOR}"
                   --build-noclean --build-target host_tests --build-options -DCLTRACE_SANITIZE=ON
                   "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}" -DCMAKE_C_FLAGS_RELEASE=-O1
                   --test-command "${CMAKE_CTEST_COMMAND}" -L host --output-on-failure)
  # Mesa's Clover, once it is merely listed, leaks from a module that it unloads and leaks.supp cannot name.
  set_tests_properties(sanitizers PROPERTIES LABELS sanitizers COST 100
                       ENVIRONMENT "OCL_ICD_VENDORS=pocl.icd;CLTRACE_TEST_DEVICE=0")
endif()

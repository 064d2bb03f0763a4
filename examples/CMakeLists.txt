# Builds the examples against an installed cltrace, or as part of cltrace's own build.
cmake_minimum_required(VERSION 3.18)
if(NOT TARGET cltrace::cltrace)
  project(cltrace_examples C)
  find_package(cltrace 0.3 REQUIRED)
endif()

foreach(name spheres orbit)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE cltrace::cltrace m)
endforeach()

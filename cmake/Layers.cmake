# Each folder of host/ is a target that sees only the headers of the layers that it links. To that
# end a layer's include path holds one entry: a link to its own folder.
function(expose_folder target folder)
  set(root "${PROJECT_BINARY_DIR}/layers/${folder}")
  file(MAKE_DIRECTORY "${root}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/host/${folder}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${target} PUBLIC "${root}")
endfunction()

# It has all the C files in its folder and under it, but those that start as one after EXCEPT.
function(add_layer folder)
  cmake_parse_arguments(layer "" "" "EXCEPT;USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/host"
       "${PROJECT_SOURCE_DIR}/host/${folder}/*.c")
  foreach(start IN LISTS layer_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "^${folder}/${start}")
  endforeach()
  list(TRANSFORM layer_USES PREPEND cltrace_)
  add_library(cltrace_${folder} OBJECT ${sources})
  expose_folder(cltrace_${folder} ${folder})
  target_link_libraries(cltrace_${folder} PUBLIC ${layer_USES} PRIVATE ${layer_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY CLTRACE_LAYERS cltrace_${folder})
endfunction()

# embed_text(target symbol [LINE_MARKS] file...) gives the target the files as one C string.
function(embed_text target symbol)
  cmake_parse_arguments(embed "LINE_MARKS" "" "" ${ARGN})
  set(output "${CMAKE_CURRENT_BINARY_DIR}/generated/${symbol}.c")
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${embed_UNPARSED_ARGUMENTS}" "-DOUTPUT=${output}"
            -DSYMBOL=${symbol} -DLINE_MARKS=${embed_LINE_MARKS} -P "${script}"
    DEPENDS ${embed_UNPARSED_ARGUMENTS} "${script}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()

# add_feature(folder NAME module package source...) gives a layer the sources, the pkg-config module
# and the macro HAVE_NAME, if the module is there.
function(add_feature folder name module package)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET GLOBAL ${module})
  if(${name}_FOUND)
    # Debian 13's Draco names a relative folder, which CMake refuses.
    list(FILTER ${name}_INCLUDE_DIRS INCLUDE REGEX "^/")
    set_target_properties(PkgConfig::${name} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES
                                                        "${${name}_INCLUDE_DIRS}")
  else()
    # Some libraries describe themselves only to CMake.
    find_package(${module} CONFIG QUIET)
    if(TARGET ${module}::${module})
      add_library(PkgConfig::${name} ALIAS ${module}::${module})
    endif()
  endif()
  if(NOT TARGET PkgConfig::${name})
    message(STATUS "${name}: left out; it needs the package ${package}")
    return()
  endif()
  message(STATUS "${name}: found")
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/host/${folder}/")
  foreach(pattern IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS "${pattern}")
    target_sources(cltrace_${folder} PRIVATE ${sources})
  endforeach()
  target_link_libraries(cltrace_${folder} PRIVATE PkgConfig::${name})
  target_compile_definitions(cltrace_${folder} PRIVATE HAVE_${name})
endfunction()

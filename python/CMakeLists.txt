# The package, importable from this folder of the build. pip installs the component "python".
find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
require_found(Python_FOUND "python3-dev, of Python 3.11 or later")

set(package "${CMAKE_CURRENT_BINARY_DIR}/cltrace")
Python_add_library(cltrace_python MODULE core/interrupts.c core/layouts.c core/module.c core/values.c)
target_link_libraries(cltrace_python PRIVATE cltrace_static)
set_target_properties(cltrace_python PROPERTIES OUTPUT_NAME _core SUFFIX .abi3.so
                                                LIBRARY_OUTPUT_DIRECTORY "${package}")

if(SKBUILD)
  install(TARGETS cltrace_python DESTINATION cltrace COMPONENT python)
  install(TARGETS cltrace_cli DESTINATION cltrace/bin COMPONENT python)
  if(CLTRACE_FONT_LICENSE)
    install(FILES "${CLTRACE_FONT_LICENSE}" DESTINATION "${SKBUILD_METADATA_DIR}/licenses"
            RENAME LICENSE.DejaVu COMPONENT python)
  endif()
else()
  file(MAKE_DIRECTORY "${package}")
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cltrace" cltrace/*.py)
  foreach(module IN LISTS modules)
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/cltrace/${module}" "${package}/${module}" SYMBOLIC)
  endforeach()
endif()

require_found(VIEWER_FOUND "libmicrohttpd-dev (or -DCLTRACE_TESTS=OFF)")
option(CLTRACE_TEST_BROWSER "Test the viewer's page in headless Chromium" OFF)

set(parts server)
if(CLTRACE_TEST_BROWSER)
  list(APPEND parts page)
endif()
if(NOT CLTRACE_OIDN)
  set(choice -k "not denois")
endif()
foreach(part IN LISTS parts)
  add_test(NAME viewer_${part}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" "${PROJECT_BINARY_DIR}" test_${part}.py ${choice})
  set_tests_properties(viewer_${part} PROPERTIES LABELS viewer
                       ENVIRONMENT "${environment};CLTRACE_OIDN=${CLTRACE_OIDN}")
endforeach()

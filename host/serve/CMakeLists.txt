# What reads the page's requests. The fuzzer takes it without the server.
add_library(cltrace_requests STATIC access.c change.c invocation.c)
expose_folder(cltrace_requests serve)
target_link_libraries(cltrace_requests PUBLIC cltrace_command_line PkgConfig::JANSSON m)

add_library(cltrace_serve STATIC)
target_link_libraries(cltrace_serve PUBLIC cltrace_requests Threads::Threads)
target_link_libraries(cltrace_command PUBLIC cltrace_serve)

add_feature(serve VIEWER libmicrohttpd libmicrohttpd-dev denoising.c draft.c exchange.c exhibit.c
            http.c loop.c pick.c report.c serve.c viewer.c)
if(NOT VIEWER_FOUND)
  target_sources(cltrace_serve PRIVATE left_out.c)
  return()
endif()
if(JPEG_FOUND)
  target_compile_definitions(cltrace_serve PRIVATE HAVE_JPEG)
endif()
foreach(name index.html style.css icon.svg main.js link.js orbit.js gestures.js panel.js)
  string(MAKE_C_IDENTIFIER "viewer_${name}" symbol)
  embed_text(cltrace_serve ${symbol} "${PROJECT_SOURCE_DIR}/viewer/${name}")
endforeach()

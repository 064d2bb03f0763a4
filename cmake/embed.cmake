# Run as a script: joins the text files INPUTS into OUTPUT, a C file that defines the string SYMBOL.
# With LINE_MARKS, compiler messages about the joined text name the original files.
set(text "")
foreach(input IN LISTS INPUTS)
  if(LINE_MARKS)
    get_filename_component(name "${input}" NAME)
    string(APPEND text "#line 1 \"${name}\"\n")
  endif()
  file(READ "${input}" content)
  string(APPEND text "${content}")
endforeach()
string(HEX "${text}" hex)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
file(WRITE "${OUTPUT}" "const char ${SYMBOL}[] = {${bytes}0};\n")

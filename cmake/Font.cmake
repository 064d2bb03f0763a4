# Annotation needs FreeType and a font. The font's bytes go into the library, which then needs no
# file at run time, and its licence is installed with them.
find_file(CLTRACE_FONT DejaVuSans.ttf
          PATHS /usr/share/fonts /usr/local/share/fonts "$ENV{CONDA_PREFIX}/fonts"
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype
          DOC "DejaVu Sans, for legends, axes and scale bars")
find_file(CLTRACE_FONT_LICENSE NAMES copyright LICENSE
          PATHS /usr/share/doc/fonts-dejavu-core /usr/share/licenses/dejavu-sans-fonts
                /usr/share/licenses/ttf-dejavu
          NO_DEFAULT_PATH DOC "The licence of that font")
if(NOT CLTRACE_FONT)
  message(STATUS "FREETYPE: left out; it needs the packages libfreetype-dev and fonts-dejavu-core")
  return()
endif()
add_feature(image FREETYPE freetype2 libfreetype-dev)
if(NOT TARGET PkgConfig::FREETYPE)
  return()
endif()

# The assembler takes the file as it is, far sooner than a compiler would take it as numbers.
file(SIZE "${CLTRACE_FONT}" font_size)
set(font_source "${PROJECT_BINARY_DIR}/generated/cltrace_font.c")
file(CONFIGURE OUTPUT "${font_source}" @ONLY CONTENT [[
const unsigned cltrace_font_size = @font_size@;
__asm__(".pushsection .rodata.cltrace_font, \"a\"\n"
        ".globl cltrace_font\n"
        ".hidden cltrace_font\n"
        "cltrace_font: .incbin \"@CLTRACE_FONT@\"\n"
        ".popsection");
]])
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${CLTRACE_FONT}")
target_sources(cltrace_image PRIVATE "${font_source}")

if(NOT CLTRACE_FONT_LICENSE)
  message(STATUS "Set CLTRACE_FONT_LICENSE before you pass this build on: it holds the font")
elseif(is_top_level)
  install(FILES "${CLTRACE_FONT_LICENSE}" TYPE DOC RENAME LICENSE.DejaVu)
endif()

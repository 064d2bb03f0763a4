// Run during the build. Writes the man page and the completion for bash from the table of options.
#include "cli/option_table.h"

#include <stdio.h>

static void write_roff(FILE *file, const char *text) {
    for (; text && *text; text++) {
        if (*text == '-')
            fputc('\\', file);
        fputc(*text, file);
    }
}

static void write_manual(FILE *file) {
    fputs(".TH CLTRACE 1 \"\" \"cltrace " CLTRACE_VERSION "\"\n"
          ".SH NAME\ncltrace \\- path tracer for models, particles and scenes\n"
          ".SH SYNOPSIS\n.B cltrace\n[\\fIINPUT\\fR...] [\\fIoptions\\fR]\n.br\n"
          ".B cltrace serve\n[\\fIINPUT\\fR] [\\-\\-port \\fIN\\fR] [\\fIoptions\\fR]\n.br\n"
          ".B cltrace merge\n\\fIPART\\fR.exr... \\-o \\fIFILE\\fR\n.SH DESCRIPTION\n",
          file);
    write_roff(file, command_description);
    fputs(".SH OPTIONS\n", file);
    const cltrace_option *option = NULL;
    for (size_t i = 0; (option = command_option(i)); i++) {
        if (i == 0 || option->topic != command_option(i - 1)->topic)
            fprintf(file, ".SS %s\n", topics[option->topic].title);
        fputs(".TP\n\\fB", file);
        write_roff(file, option->alias);
        fputs(option->alias ? ", \\-\\-" : "\\-\\-", file);
        write_roff(file, option->name);
        fputs("\\fR \\fI", file);
        write_roff(file, option->form);
        fputs("\\fR\n\\&", file);
        write_roff(file, option->help);
        fputc('\n', file);
    }
    fputs(".SH EXIT STATUS\n0 when done, 1 when it failed or refused an input, 2 for wrong usage, "
          "and "
          "130 when interrupted.\n"
          ".SH EXAMPLES\n.nf\ncltrace model.glb \\-o model.png\n"
          "cltrace models/*.glb \\-\\-transparent \\-\\-resolution 256x256 \\-o "
          "thumbs/{name}.png\n.fi\n"
          ".SH SEE ALSO\nThe full manual is in share/doc/cltrace, under the same prefix as this "
          "page.\n",
          file);
}

static void write_choices(FILE *file, const cltrace_option *option) {
    fprintf(file, "    --%s) mapfile -t COMPREPLY < <(compgen -W '", option->name);
    for (const char *c = option->form; *c; c++)
        fputc(*c == '|' ? ' ' : *c, file);
    fputs("' -- \"$2\"); return ;;\n", file);
}

// Where it offers nothing, bash offers files.
static void write_completion(FILE *file) {
    fputs("_cltrace() {\n  case $3 in\n", file);
    const cltrace_option *option = NULL;
    for (size_t i = 0; (option = command_option(i)); i++) {
        if (option->kind >= CLTRACE_OPTION_CHOICE)
            write_choices(file, option);
    }
    fputs("  esac\n  [[ $2 == -* ]] && mapfile -t COMPREPLY < <(compgen -W '", file);
    for (size_t i = 0; (option = command_option(i)); i++)
        fprintf(file, "--%s %s ", option->name, option->alias ? option->alias : "");
    fputs("' -- \"$2\")\n}\ncomplete -o default -F _cltrace cltrace\n", file);
}

int main(int argument_count, char **arguments) {
    void (*const writers[])(FILE *) = {write_manual, write_completion};
    bool ok = argument_count == 3;
    for (size_t i = 0; ok && i < 2; i++) {
        FILE *file = fopen(arguments[i + 1], "w");
        if (file)
            writers[i](file);
        ok = file && fclose(file) == 0;
    }
    return !ok;
}

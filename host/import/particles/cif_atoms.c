#include "import/particles/cif_atoms.h"

// Of the items that may give a column, the earliest that the file has does.
static const char *const column_items[][2] = {
    {"x", "Cartn_x"},
    {"y", "Cartn_y"},
    {"z", "Cartn_z"},
    {"element", "type_symbol"},
    {"b_factor", "B_iso_or_equiv"},
    {"chain", "auth_asym_id label_asym_id"},
    {"residue", "label_comp_id auth_comp_id"},
    {"name", "label_atom_id auth_atom_id label"},
    {"residue_number", "auth_seq_id label_seq_id"},
};

// Empty for a tag of another category.
static Span site_item(Span tag) {
    const size_t length = strlen("_atom_site.");
    const bool is_site =
        span_starts_with(tag, "_atom_site.") || span_starts_with(tag, "_atom_site_");
    return span_slice(tag, is_site ? length : tag.length, SIZE_MAX);
}

static void rename_column(ParticleFile *file, const char *name, const char *items) {
    const int column = table_find(file, items);
    if (column != NO_COLUMN && table_find(file, name) == NO_COLUMN) {
        file->columns[column].name[0] = '\0';
        text_append(file->columns[column].name, sizeof file->columns[column].name, "%s", name);
    }
}

bool cif_add_site_columns(ParticleFile *file, const CifTable *table, CifSites *sites) {
    sites->table = table;
    sites->first = file->column_count;
    for (size_t i = 0; i < table->tags.ends.count; i++) {
        const Span item = site_item(cif_tag(table, i));
        if (item.length > 0 && !table_add_column(file, item))
            return false;
        if (item.length > 0)
            sites->indices[file->column_count - 1] = i;
    }
    for (size_t i = 0; i < COUNT_OF(column_items); i++)
        rename_column(file, column_items[i][0], column_items[i][1]);
    // With no symbols, a crystal's labels tell the elements.
    if (table_find(file, "element residue") == NO_COLUMN)
        rename_column(file, "element", "name");
    return table_settle(file);
}

void cif_site_words(ParticleFile *file, const CifSites *sites, size_t row, Span *words) {
    text_file_look_back(&file->text, sites->table->lines.items[row]);
    for (int column = sites->first; column < file->column_count; column++)
        words[column] = cif_value((CifColumn){sites->table, sites->indices[column]}, row);
}

Cell cif_cell(const CifBlock *block) {
    static const char *const tags[] = {"_cell_length_a",   "_cell_length_b",
                                       "_cell_length_c",   "_cell_angle_alpha",
                                       "_cell_angle_beta", "_cell_angle_gamma"};
    double parameters[6];
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        if (!span_to_double(cif_value(cif_find(block, tags[i]), 0), &parameters[i]))
            parameters[i] = i < 3 ? 0 : 90;
    }
    return cell_from_parameters(parameters);
}

Span cif_space_group(const CifBlock *block) {
    return cif_value(cif_find(block, "_space_group_name_H-M_alt _symmetry_space_group_name_H-M "
                                     "_space_group_name_Hall _symmetry_space_group_name_Hall "
                                     "_space_group_IT_number _symmetry_Int_Tables_number"),
                     0);
}

bool fail_as_ragged(ParticleFile *file, const CifTable *table) {
    text_file_look_back(&file->text, table->is_cut_off ? 0 : table->ragged_line);
    return FAIL_AT_LINE(&file->text, file->error, "the row here does not have %zu values",
                        table->tags.ends.count);
}

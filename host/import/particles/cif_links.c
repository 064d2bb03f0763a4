// The bonds that mmCIF lists in struct_conn: disulphides, links to ligands, and metals' contacts.
#include "import/particles/cif_atoms.h"

#include "base/name_table.h"

#include <stdio.h>

// An atom is named by these. '#' stands for the partner's number.
static const char *const key_items[][2] = {
    {"_atom_site.label_asym_id", "_struct_conn.ptnr#_label_asym_id"},
    {"_atom_site.label_seq_id", "_struct_conn.ptnr#_label_seq_id"},
    {"_atom_site.label_atom_id", "_struct_conn.ptnr#_label_atom_id"},
    {"_atom_site.auth_asym_id", "_struct_conn.ptnr#_auth_asym_id"},
    {"_atom_site.auth_seq_id", "_struct_conn.ptnr#_auth_seq_id"},
};
enum { KEY_ITEMS = COUNT_OF(key_items) };

typedef struct {
    char text[64 * KEY_ITEMS];
} Key;

static Key key_of(const CifColumn columns[KEY_ITEMS], size_t row) {
    Key key = {""};
    for (size_t i = 0; i < KEY_ITEMS; i++) {
        const Span value = cif_value(columns[i], row);
        text_append(key.text, sizeof key.text, "%.*s ", SPAN_ARGS(value));
    }
    return key;
}

// Those of the sites, and then of each partner. An item counts only if all three have it.
static void find_keys(const CifBlock *block, CifColumn columns[3][KEY_ITEMS]) {
    for (size_t i = 0; i < KEY_ITEMS; i++) {
        columns[0][i] = cif_find(block, key_items[i][0]);
        for (int partner = 1; partner <= 2; partner++) {
            char tag[64];
            snprintf(tag, sizeof tag, "%s", key_items[i][1]);
            tag[strcspn(tag, "#")] = (char)('0' + partner);
            columns[partner][i] = cif_find(block, tag);
        }
        if (!columns[0][i].table || !columns[1][i].table || !columns[2][i].table)
            columns[0][i] = columns[1][i] = columns[2][i] = (CifColumn){NULL};
    }
}

// Not hydrogen bonds, nor links to a copy of the molecule elsewhere in the crystal.
static bool is_bond(const CifColumn columns[3], size_t row) {
    const Span kind = cif_value(columns[0], row);
    const Span own = cif_value(columns[1], row);
    const Span other = cif_value(columns[2], row);
    return (span_starts_with(kind, "covale") || span_is_among(kind, "disulf metalc modres")) &&
           (own.length == 0 || other.length == 0 ||
            (own.length == other.length && memcmp(own.start, other.start, own.length) == 0));
}

bool cif_add_links(ParticleFile *file, const CifBlock *block, const size_t *rows, size_t count) {
    const CifColumn kinds[] = {cif_find(block, "_struct_conn.conn_type_id"),
                               cif_find(block, "_struct_conn.ptnr1_symmetry"),
                               cif_find(block, "_struct_conn.ptnr2_symmetry")};
    CifColumn columns[3][KEY_ITEMS];
    find_keys(block, columns);
    const size_t link_count = columns[0][2].table ? cif_row_count(kinds[0].table) : 0;
    // The partners, each with 1 + its place in the frame.
    NameTable partners = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < 2 * link_count; i++)
        ok = name_table_set(&partners, span_of(key_of(columns[1 + i % 2], i / 2).text), 0,
                            file->error);
    for (size_t i = 0; ok && link_count > 0 && i < count; i++) {
        const Key key = key_of(columns[0], rows[i]);
        uint32_t place = 0;
        ok = !name_table_find(&partners, span_of(key.text), &place) || place > 0 ||
             name_table_set(&partners, span_of(key.text), (uint32_t)i + 1, file->error);
    }
    for (size_t link = 0; ok && link < link_count; link++) {
        uint32_t ends[2] = {0};
        for (size_t i = 0; i < 2; i++)
            name_table_find(&partners, span_of(key_of(columns[1 + i], link).text), &ends[i]);
        ok = !ends[0] || !ends[1] || !is_bond(kinds, link) ||
             table_add_bond(file, ends[0] - 1, ends[1] - 1);
    }
    name_table_free(&partners);
    return ok;
}

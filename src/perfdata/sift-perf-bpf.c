/* A program is a struct bpf_prog_info and then its arrays, with offsets into those in place of pointers.
 * The names of its functions are in its BTF, which is type information. */

#include "perfdata/sift-perf-bpf.h"

#include <linux/bpf.h>
#include <linux/btf.h>

#include "util/sift-facts.h"
#include "util/sift-layout.h"
#include "util/sift-text.h"

#define MEMBER(info, name) from (info, offsetof (struct bpf_prog_info, name))

static SiftCursor
from (SiftCursor bytes, guint64 offset)
{
  sift_cursor_consume (&bytes, offset);
  return bytes;
}

static guint32
peek_u32 (SiftCursor bytes)
{
  return sift_cursor_u32 (&bytes);
}

static guint64
peek_u64 (SiftCursor bytes)
{
  return sift_cursor_u64 (&bytes);
}

static SiftCursor
find_btf (const SiftPerfFile *file, guint32 wanted_id)
{
  SiftCursor list = sift_perf_file_get_feature (file, SIFT_FEATURE_BPF_BTF);

  for (guint32 n_left = sift_cursor_u32 (&list); n_left > 0 && !list.overrun; n_left--)
    {
      guint32 id = sift_cursor_u32 (&list);
      SiftCursor btf = sift_layout_read_bytes (&list);

      if (id == wanted_id)
        return btf;
    }
  return sift_cursor_make (NULL, 0, FALSE);
}

/* Types are numbered from 1, and have no fixed size. */
static char *
dup_type_name (SiftCursor btf, guint32 type)
{
  static const struct
  {
    guint8 once;
    guint8 per_member;
  } extra_words[32] = {
    [BTF_KIND_INT] = { 1, 0 },     [BTF_KIND_ARRAY] = { 3, 0 },      [BTF_KIND_STRUCT] = { 0, 3 },
    [BTF_KIND_UNION] = { 0, 3 },   [BTF_KIND_ENUM] = { 0, 2 },       [BTF_KIND_VAR] = { 1, 0 },
    [BTF_KIND_DATASEC] = { 0, 3 }, [BTF_KIND_FUNC_PROTO] = { 0, 2 }, [BTF_KIND_DECL_TAG] = { 1, 0 },
    [BTF_KIND_ENUM64] = { 0, 3 },
  };
  SiftCursor content = from (btf, peek_u32 (from (btf, offsetof (struct btf_header, hdr_len))));
  SiftCursor types = from (content, peek_u32 (from (btf, offsetof (struct btf_header, type_off))));
  SiftCursor strings = from (content, peek_u32 (from (btf, offsetof (struct btf_header, str_off))));

  for (guint32 id = 1; id < type && !types.overrun; id++)
    {
      guint32 info = peek_u32 (from (types, offsetof (struct btf_type, info)));

      sift_cursor_consume_array (&types,
                                 3 + extra_words[BTF_INFO_KIND (info)].once +
                                     (guint64) extra_words[BTF_INFO_KIND (info)].per_member *
                                         BTF_INFO_VLEN (info),
                                 sizeof (guint32));
    }
  strings = from (strings, peek_u32 (types));
  return sift_cursor_dup_text (&strings);
}

/* As the kernel's symbols have it. */
static char *
dup_function_name (const SiftPerfFile *file, SiftCursor info, SiftCursor arrays, guint64 i)
{
  SiftCursor btf = find_btf (file, peek_u32 (MEMBER (info, btf_id)));
  SiftCursor function =
      from (arrays, peek_u64 (MEMBER (info, func_info)) + i * peek_u32 (MEMBER (info, func_info_rec_size)));
  SiftCursor tag = from (arrays, peek_u64 (MEMBER (info, prog_tags)) + i * BPF_TAG_SIZE);
  SiftCursor own_name = MEMBER (info, name);
  g_autofree char *hex = sift_format_hex (tag.at, MIN (sift_cursor_remaining (&tag), BPF_TAG_SIZE));
  g_autofree char *name = NULL;

  own_name = sift_cursor_slice (&own_name, BPF_OBJ_NAME_LEN, 1);
  if (sift_cursor_remaining (&btf) > 0 && i < peek_u32 (MEMBER (info, nr_func_info)))
    name = dup_type_name (btf, peek_u32 (from (function, offsetof (struct bpf_func_info, type_id))));
  else
    name = peek_u32 (MEMBER (info, nr_jited_ksyms)) == 1 ? sift_cursor_dup_text (&own_name) : g_strdup ("F");
  return g_strconcat ("bpf_prog_", hex, *name != '\0' ? "_" : "", name, NULL);
}

static GVariant *
describe_functions (const SiftPerfFile *file, SiftCursor info, SiftCursor arrays)
{
  SiftCursor addresses = from (arrays, peek_u64 (MEMBER (info, jited_ksyms)));
  SiftCursor sizes = from (arrays, peek_u64 (MEMBER (info, jited_func_lens)));
  GVariantBuilder functions = SIFT_FACTS_LIST_INIT;

  for (guint32 i = 0; i < peek_u32 (MEMBER (info, nr_jited_ksyms)) && sift_cursor_remaining (&addresses) > 0;
       i++)
    {
      GVariantBuilder function = SIFT_FACTS_INIT;

      sift_facts_take_text (&function, "name", dup_function_name (file, info, arrays, i));
      sift_facts_take_text (&function, "address",
                            g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", sift_cursor_u64 (&addresses)));
      sift_facts_add_number (&function, "size", sift_cursor_u32 (&sizes));
      g_variant_builder_add_value (&functions, g_variant_builder_end (&function));
    }
  return g_variant_builder_end (&functions);
}

static void
take_program (SiftCursor *feature, SiftCursor *info, SiftCursor *arrays)
{
  guint32 info_size = sift_cursor_u32 (feature);
  guint32 arrays_size = sift_cursor_u32 (feature);

  sift_cursor_u64 (feature); /* which arrays it has */
  *info = sift_cursor_slice (feature, info_size, 1);
  *arrays = sift_cursor_slice (feature, arrays_size, 1);
}

gboolean
sift_perf_bpf_program_next (SiftPerfBpfProgram *self, SiftCursor *feature)
{
  SiftCursor info, arrays;

  self->bytes = *feature;
  take_program (feature, &info, &arrays);
  self->bytes.end = feature->at;
  self->id = peek_u32 (MEMBER (info, id));
  self->btf_id = peek_u32 (MEMBER (info, btf_id));
  arrays = from (arrays, peek_u64 (MEMBER (info, jited_ksyms)));
  self->addresses = sift_cursor_slice (&arrays, peek_u32 (MEMBER (info, nr_jited_ksyms)), sizeof (guint64));
  return !feature->overrun;
}

void
sift_perf_bpf_read_programs (GVariantBuilder *facts, SiftCursor *cursor, const SiftPerfFile *file)
{
  GVariantBuilder programs = SIFT_FACTS_LIST_INIT;

  for (guint32 n_left = sift_cursor_u32 (cursor); n_left > 0 && !cursor->overrun; n_left--)
    {
      GVariantBuilder program = SIFT_FACTS_INIT;
      SiftCursor info, arrays;

      take_program (cursor, &info, &arrays);
      sift_facts_add_number (&program, "id", peek_u32 (MEMBER (info, id)));
      sift_facts_add (&program, "functions", describe_functions (file, info, arrays));
      g_variant_builder_add_value (&programs, g_variant_builder_end (&program));
    }
  sift_facts_add (facts, "bpf_programs", g_variant_builder_end (&programs));
}

void
sift_perf_bpf_read_btf_ids (GVariantBuilder *facts, SiftCursor *cursor, const SiftPerfFile *file)
{
  GVariantBuilder ids = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("ax"));

  for (guint32 n_left = sift_cursor_u32 (cursor); n_left > 0 && !cursor->overrun; n_left--)
    {
      g_variant_builder_add (&ids, "x", (gint64) sift_cursor_u32 (cursor));
      sift_layout_read_bytes (cursor);
    }
  sift_facts_add (facts, "btf_ids", g_variant_builder_end (&ids));
}

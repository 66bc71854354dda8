/* ABI 1, held against today's header. If this fails to compile, released plugins would break. */
#include <stddef.h>

#include "antipode/abi.h"

#define AT(type, field, offset, width)                                            \
  _Static_assert(offsetof(antipode_##type, field) == (offset) &&                  \
                     sizeof(__typeof__(((antipode_##type*)0)->field)) == (width), \
                 #type "." #field " has moved")
/* Those with a `size` may grow by appending. */
#define AT_LEAST(type, bytes) \
  _Static_assert(sizeof(antipode_##type) >= (bytes), #type " has shrunk")
#define EXACTLY(type, bytes) \
  _Static_assert(sizeof(antipode_##type) == (bytes), #type " has changed")

/* clang-format off */
AT(host, size, 0, 4); AT(host, threads, 4, 4); AT(host, worker, 8, 8); AT(host, seed, 16, 8);
AT(host, memory_budget, 24, 8); AT(host, context, 32, 8); AT(host, parallel_for, 40, 8);
AT(host, stream_key, 48, 8); AT(host, random_words, 56, 8); AT(host, log, 64, 8);
AT(host, progress, 72, 8); AT(host, cached, 80, 8); AT_LEAST(host, 88);

AT(graph, size, 0, 4); AT(graph, users, 4, 4); AT(graph, items, 8, 4);
AT(graph, user_offsets, 16, 8); AT(graph, user_items, 24, 8); AT(graph, item_offsets, 32, 8);
AT(graph, item_users, 40, 8); AT_LEAST(graph, 48);

AT(batch, size, 0, 4); AT(batch, count, 4, 4); AT(batch, negatives, 8, 4); AT(batch, epoch, 12, 4);
AT(batch, position, 16, 8); AT(batch, users, 24, 8); AT(batch, positives, 32, 8);
AT_LEAST(batch, 40);

AT(proposal, size, 0, 4); AT(proposal, context, 8, 8); AT(proposal, draw, 16, 8);
AT_LEAST(proposal, 24);

AT(writer, context, 0, 8); AT(writer, write, 8, 8); EXACTLY(writer, 16);

AT(reader, context, 0, 8); AT(reader, read, 8, 8); EXACTLY(reader, 16);

AT(value, integer, 0, 8); AT(value, real, 8, 8); AT(value, text, 16, 8); AT(value, proposal, 24, 8);
AT(value, elements, 32, 8); AT(value, element_count, 40, 8); EXACTLY(value, 48);

AT(parameter, size, 0, 4); AT(parameter, type, 4, 4); AT(parameter, flags, 8, 4);
AT(parameter, name, 16, 8); AT(parameter, help, 24, 8); AT(parameter, default_value, 32, 48);
AT(parameter, minimum, 80, 8); AT(parameter, maximum, 88, 8); AT(parameter, choices, 96, 8);
AT_LEAST(parameter, 104);

AT(ability, name, 0, 8); AT(ability, table, 8, 8); EXACTLY(ability, 16);

AT(setup, size, 0, 4); AT(setup, host, 8, 8); AT(setup, values, 16, 8);
AT(setup, fingerprints, 24, 8); AT(setup, graph, 32, 8); AT(setup, model, 40, 8);
AT(setup, model_abilities, 48, 8); AT_LEAST(setup, 56);

AT(state, size, 0, 4); AT(state, save, 8, 8); AT(state, load, 16, 8); AT_LEAST(state, 24);

AT(record, user, 0, 8); AT(record, item, 8, 8); AT(record, user_length, 16, 4);
AT(record, item_length, 20, 4); AT(record, rating, 24, 8); AT(record, time, 32, 8);
EXACTLY(record, 40);

AT(record_sink, context, 0, 8); AT(record_sink, add, 8, 8); EXACTLY(record_sink, 16);

AT(records, size, 0, 4); AT(records, read, 8, 8); AT_LEAST(records, 16);

AT(layout, form, 0, 4); AT(layout, width, 4, 4); EXACTLY(layout, 8);

AT(negatives, size, 0, 4); AT(negatives, layout, 4, 8); AT(negatives, items, 16, 8);
AT(negatives, weights, 24, 8); AT(negatives, vectors, 32, 8); AT(negatives, base_vectors, 40, 8);
AT_LEAST(negatives, 48);

AT(draw, size, 0, 4); AT(draw, draw, 8, 8); AT(draw, layout, 16, 8); AT(draw, backward, 24, 8);
AT_LEAST(draw, 32);

AT(train, size, 0, 4); AT(train, loss, 8, 8); AT(train, update, 16, 8); AT_LEAST(train, 24);

AT(vector_negatives, size, 0, 4); AT(vector_negatives, add_gradient, 8, 8);
AT_LEAST(vector_negatives, 16);

AT(shape, dim, 0, 4); AT(shape, layers, 4, 4); EXACTLY(shape, 8);

AT(embeddings, size, 0, 4); AT(embeddings, shape, 8, 8); AT(embeddings, gather, 16, 8);
AT_LEAST(embeddings, 24);

AT(score, size, 0, 4); AT(score, score, 8, 8); AT_LEAST(score, 16);

AT(score_all, size, 0, 4); AT(score_all, score_all, 8, 8); AT_LEAST(score_all, 16);

AT(top_k, size, 0, 4); AT(top_k, top_k, 8, 8); AT(top_k, offered, 16, 8);
AT_LEAST(top_k, 24);

AT(plugin, size, 0, 4); AT(plugin, abi_version, 4, 4); AT(plugin, kind, 8, 4);
AT(plugin, name, 16, 8); AT(plugin, help, 24, 8); AT(plugin, parameters, 32, 8);
AT(plugin, abilities, 40, 8); AT(plugin, needs, 48, 8); AT(plugin, create, 56, 8);
AT(plugin, destroy, 64, 8); AT_LEAST(plugin, 72);

#define IS(name, number) _Static_assert(ANTIPODE_##name == (number), #name " has changed")
IS(ABI_VERSION, 1); IS(KIND_DATASET, 1); IS(KIND_SAMPLER, 2); IS(KIND_MODEL, 3);
IS(BOOLEAN, 1); IS(INTEGER, 2); IS(REAL, 3); IS(TEXT, 4); IS(FILE, 5); IS(SAMPLER, 6);
IS(REQUIRED, 1); IS(LIST, 2); IS(ABOVE_MINIMUM, 4); IS(STATE_ALL, 0); IS(STATE_WEIGHTS, 1);
IS(FORM_ITEMS, 0); IS(FORM_WEIGHTED, 1); IS(FORM_SHARED, 2); IS(FORM_VECTORS, 3);
IS(FINAL, -1); IS(NO_ITEM, 0xFFFFFFFF);
/* clang-format on */

/* A uniform sampler in plain C. This folder's abi.h is ABI 1 as frozen: change neither file, since
 * every later host must run what they build. */
#include <stddef.h>

#include "abi.h"

static antipode_error create(const antipode_setup* setup, void** instance) {
  *instance = (void*)setup; /* it lives until destroy */
  return NULL;
}

static void destroy(void* instance) { (void)instance; }

static antipode_error draw(void* instance, const antipode_batch* batch,
                           const antipode_negatives* negatives) {
  const antipode_setup* setup = instance;
  const antipode_graph* graph = setup->graph;
  const uint64_t key = setup->host->stream_key(setup->host->seed, setup->values[0].text);
  for (uint32_t n = 0; n < batch->count; ++n) {
    const uint64_t begin = graph->user_offsets[batch->users[n]];
    const uint64_t end = graph->user_offsets[batch->users[n] + 1];
    for (uint32_t k = 0; k < batch->negatives; ++k) {
      uint32_t words[4];
      setup->host->random_words(key, batch->position + n, k, 1, words);
      uint32_t item = (uint32_t)((words[0] * (graph->items - (end - begin))) >> 32);
      for (uint64_t at = begin; at < end && graph->user_items[at] <= item; ++at) ++item;
      negatives->items[(size_t)n * batch->negatives + k] = item;
    }
  }
  return NULL;
}

const antipode_plugin* antipode_plugin_entry(void) {
  static const antipode_parameter stream = {.size = sizeof stream,
                                            .type = ANTIPODE_TEXT,
                                            .name = "stream",
                                            .help = "The random stream's name",
                                            .default_value = {.text = "negatives"}};
  static const antipode_parameter* const parameters[] = {&stream, NULL};
  static const antipode_draw table = {.size = sizeof table, .draw = draw};
  static const antipode_ability abilities[] = {{ANTIPODE_DRAW, &table}, {NULL, NULL}};
  static const char* const needs[] = {NULL};
  static const antipode_plugin plugin = {sizeof plugin,
                                         ANTIPODE_ABI_VERSION,
                                         ANTIPODE_KIND_SAMPLER,
                                         "plain_c",
                                         "Uniform negatives, in C",
                                         parameters,
                                         abilities,
                                         needs,
                                         create,
                                         destroy};
  return &plugin;
}

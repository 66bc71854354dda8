/* A sampler that never draws, with the one fault that a macro chooses. */
#include <stddef.h>
#include <stdlib.h>

#include "antipode/abi.h"

#ifdef NO_ENTRY
#define antipode_plugin_entry some_other_function
#endif

#ifdef MISSING_SYMBOL
void defined_nowhere(void);
#endif

static antipode_error create(const antipode_setup* setup, void** instance) {
  (void)setup;
  (void)instance;
#ifdef MISSING_SYMBOL
  defined_nowhere();
#endif
  return "it is only for loading";
}

static void destroy(void* instance) { (void)instance; }

const antipode_plugin* antipode_plugin_entry(void) {
  static antipode_parameter parameter = {.size = sizeof parameter,
                                         .type = ANTIPODE_INTEGER,
                                         .name = "count",
                                         .help = "Any",
                                         .maximum = 9};
  static const antipode_parameter* const parameters[] = {&parameter, NULL};
  static const antipode_draw draw = {.size = sizeof draw};
  static antipode_ability abilities[] = {{ANTIPODE_DRAW, &draw}, {NULL, NULL}};
  static const char* const needs[] = {NULL};
  static antipode_plugin plugin = {sizeof plugin,
                                   ANTIPODE_ABI_VERSION,
                                   ANTIPODE_KIND_SAMPLER,
                                   "odd",
                                   "Dropped in",
                                   parameters,
                                   abilities,
                                   needs,
                                   create,
                                   destroy,
                                   NULL};
#if defined(OTHER_ABI)
  plugin.abi_version = 77;
#elif defined(BAD_DEFAULT)
  parameter.default_value.integer = 10;
#elif defined(CRASH)
  abort();
#elif defined(NO_DRAW)
  abilities[0].name = NULL;
#endif
  return &plugin;
}

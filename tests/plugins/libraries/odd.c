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
  static antipode_plugin plugin = {.size = sizeof plugin,
                                   .abi_version = ANTIPODE_ABI_VERSION,
                                   .kind = ANTIPODE_KIND_SAMPLER,
                                   .name = "odd",
                                   .help = "Dropped in",
                                   .parameters = parameters,
                                   .abilities = abilities,
                                   .needs = needs,
                                   .create = create,
                                   .destroy = destroy};
#if defined(OTHER_ABI)
  plugin.abi_version = 77;
#elif defined(BAD_DEFAULT)
  parameter.default_value.integer = 10;
#elif defined(CRASH)
  abort();
#elif defined(FIRST_RELEASE)
  /* What lies past `size` would be refused, if it were read. */
  static const char* const nonsense[] = {"nonsense", NULL};
  plugin.name = "old";
  plugin.size = offsetof(antipode_plugin, numerics);
  plugin.defaults = nonsense;
  parameter.size = offsetof(antipode_parameter, usual_minimum);
  parameter.usual_minimum = 99;
#elif defined(BAD_RANGE)
  parameter.usual_maximum = 10;
#elif defined(NO_DRAW)
  abilities[0].name = NULL;
#endif
  return &plugin;
}

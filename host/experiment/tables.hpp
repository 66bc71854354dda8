// The shorthands for tables that name a plugin, written out.
#pragma once

#include <string>
#include <vector>

#include "host/experiment/document.hpp"

namespace antipode::host {

void check_is_table(const Entry& entry);

// "preset" if the table has that key, else "plugin".
const char* naming_key(const Entry& table);

// Its `label`, or else the name of its preset or plugin; empty if it has none of these.
std::string table_label(const Entry& table);

// The tables that a [[dataset]], [[model]] or [[sampler]] key holds, with one for each name where
// `plugin` or `preset` is a list.
std::vector<Entry> plugin_tables(const Entry& entry);

// The same for a SAMPLER parameter, where a name alone stands for a table.
std::vector<Entry> proposal_tables(Entry entry);

// A SAMPLER parameter that is left out, as if its default were written at `place`.
Entry default_proposal(const antipode_parameter& parameter, const Place& place);

}  // namespace antipode::host

#pragma once

#include "host/data/dataset.hpp"
#include "host/data/parts.hpp"
#include "host/data/spec.hpp"
#include "host/plugins/runtime.hpp"

namespace antipode::host {

// Reads, cleans and splits. Throws InputError for a file that is missing or wrong.
Dataset load_dataset(const DatasetSpec& spec, const SplitSpec& split, const Runtime& runtime);

// What a model sees of the parts: the users and items that have a training pair.
Dataset make_dataset(const Parts& parts);

}  // namespace antipode::host

// The files that sum up a batch. Each is written as the records come, so memory does not grow with their number.
#pragma once

#include "compiler/cli/batch/folder.h"
#include "runtime/scene/catalog.h"

namespace pfl::cli {

/// Calls its argument with the record of each item, in order.
using Records = std::function<void(const std::function<void(const Json& record)>&)>;

/// `manifest.json` and `manifest.csv`.
void write_manifests(const BatchFolder& folder, const Records& records);
/// `coco.json`, from the instance masks.
void write_coco(const BatchFolder& folder, const Records& records, const Catalog& catalog);
/// `contact_sheet.png`, and further pages with numbers.
void write_contact_sheets(const BatchFolder& folder, const Records& records);

}  // namespace pfl::cli

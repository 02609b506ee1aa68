#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "operators/convert.hh"

#include <ranges>

// `horopter._native` is private to the Python package, which gives it its shape. Nothing in it changes a
// document in place, so a job may read one while Python goes on. Settings arrive as the texts of `--set`, and
// structured results leave as JSON.

namespace horopter::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
using Assignments = std::vector<std::string>;
using Text = const std::string &;
using Watched = const Progress &;

template<typename Settings> Settings assigned(const Assignments &assignments)
{
  Settings settings;
  for (const std::string &assignment : assignments) {
    operators::assign(rna::ref(settings), assignment);
  }
  return settings;
}

void bind_documents(nb::module_ &module);
void bind_images(nb::module_ &module);
void bind_operators(nb::module_ &module);
void bind_edits(nb::module_ &module);

} // namespace horopter::python

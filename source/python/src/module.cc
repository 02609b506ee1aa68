#include "binding.hh"

#include "base/log.hh"
#include "base/parallel.hh"
#include "compositor/node_types.hh"
#include "operators/edit_depth.hh"

#include <mutex>

namespace horopter::python {

namespace {

/// A message may quote a file whose name or text is not UTF-8.
nb::str lenient_text(std::string_view text)
{
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the length goes with it.
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

template<typename Thrown> nb::handle bind_exception(nb::module_ &module, const char *name, nb::handle bases)
{
  PyObject *type = PyErr_NewException(fmt::format("horopter.{}", name).c_str(), bases.ptr(), nullptr);
  module.attr(name) = nb::handle(type);
  nb::register_exception_translator(
      [](const std::exception_ptr &thrown, void *raised) {
        try {
          std::rethrow_exception(thrown);
        }
        catch (const Thrown &error) {
          PyErr_SetObject(static_cast<PyObject *>(raised), lenient_text(error.what()).ptr());
        }
      },
      type);
  return type;
}

/// Workers must not wait for the GIL, so their messages wait here until Python fetches them.
void bind_messages(nb::module_ &module)
{
  static std::mutex mutex;
  static std::vector<std::pair<Severity, std::string>> waiting;
  set_message_sink([](Severity severity, const std::string &message) {
    const std::scoped_lock lock(mutex);
    waiting.emplace_back(severity, message);
  });
  module.def("take_messages", [] {
    const std::scoped_lock lock(mutex);
    std::vector<std::pair<bool, nb::str>> taken;
    for (const auto &[severity, message] : std::exchange(waiting, {})) {
      taken.emplace_back(severity != Severity::Info, lenient_text(message));
    }
    return taken;
  });
}

void bind_all(nb::module_ &module)
{
  // Daemon threads and tracebacks may rightly hold objects when Python ends.
  nb::set_leak_warnings(false);
  compositor::register_nodes();
  module.attr("version") = HOROPTER_VERSION;

  const nb::handle error = bind_exception<std::runtime_error>(module, "Error", PyExc_Exception);
  bind_exception<UsageError>(module, "UsageError", nb::make_tuple(error, nb::handle(PyExc_ValueError)));
  bind_exception<operators::TweakConflict>(module, "TweakConflict", error);
  bind_messages(module);
  nb::class_<Progress>(module, "Progress")
      .def(nb::init<>())
      .def("fraction", &Progress::fraction)
      .def("status", [](const Progress &progress) { return lenient_text(progress.status()); })
      .def("cancel", &Progress::cancel);
  module.def("set_thread_count", set_thread_count);

  bind_documents(module);
  bind_images(module);
  bind_operators(module);
  bind_edits(module);
}

} // namespace

} // namespace horopter::python

NB_MODULE(_native, module)
{
  horopter::python::bind_all(module);
}

#include "plugins/samplers/python/interpreter.hpp"

#include <Python.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "antipode/error.hpp"

namespace antipode::python {
namespace {

constexpr std::pair<const char*, const char*> bridge_files[] = {
#include "bridge.inc"
};

using Object = std::unique_ptr<PyObject, decltype(&Py_DecRef)>;

class Lock {
 public:
  Lock() : state_(PyGILState_Ensure()) {}
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

// Takes a new reference, or throws the pending exception.
Object owned(PyObject* object) {
  if (object != nullptr) return {object, Py_DecRef};
  PyObject* type = nullptr;
  PyObject* value = nullptr;
  PyObject* trace = nullptr;
  PyErr_Fetch(&type, &value, &trace);
  PyErr_NormalizeException(&type, &value, &trace);
  const Object module = owned(PyImport_ImportModule("traceback"));
  const Object lines = owned(PyObject_CallMethod(module.get(), "format_exception", "NNO", type,
                                                 value, trace == nullptr ? Py_None : trace));
  Py_XDECREF(trace);
  const Object text = owned(PyUnicode_Join(owned(PyUnicode_FromString("")).get(), lines.get()));
  const Object encoded = owned(PyUnicode_AsEncodedString(text.get(), "utf-8", "replace"));
  const std::string message = PyBytes_AsString(encoded.get());
  throw Error(message.substr(0, message.size() - 1));
}

bool start_interpreter() {
  // NumPy's extension modules look for Python's symbols globally.
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&Py_InitializeFromConfig), &library);
  dlopen(library.dli_fname, RTLD_NOW | RTLD_GLOBAL | RTLD_NOLOAD);
  // Otherwise the order of a set of strings, and so a script's draws, would change between runs.
  PyConfig config;
  PyConfig_InitPythonConfig(&config);
  config.use_hash_seed = 1;
  config.hash_seed = 0;
  config.install_signal_handlers = 0;
  config.buffered_stdio = 0;
  const char* chosen = std::getenv("ANTIPODE_PYTHON");
  PyConfig_SetBytesString(&config, &config.program_name,
                          chosen == nullptr ? PYTHON_EXECUTABLE : chosen);
  const PyStatus status = Py_InitializeFromConfig(&config);
  PyConfig_Clear(&config);
  if (PyStatus_Exception(status) != 0)
    throw Error(std::string("Python cannot start: ") + status.err_msg);
  PyEval_SaveThread();
  return true;
}

Object import_embedded(const char* module, std::string_view file) {
  const auto* found =
      std::ranges::find(bridge_files, file, [](const auto& each) { return each.first; });
  const Object code = owned(Py_CompileString(found->second, "<antipode>", Py_file_input));
  return owned(PyImport_ExecCodeModule(module, code.get()));
}

Object call_with(PyObject* owner, const char* name, std::initializer_list<Argument> arguments) {
  const Object tuple = owned(PyTuple_New(static_cast<Py_ssize_t>(arguments.size())));
  Py_ssize_t place = 0;
  for (const Argument& argument : arguments) {
    const auto* bytes = std::get_if<std::span<const std::byte>>(&argument);
    Object value = owned(
        bytes == nullptr ? PyLong_FromUnsignedLongLong(std::get<uint64_t>(argument))
                         : PyBytes_FromStringAndSize(reinterpret_cast<const char*>(bytes->data()),
                                                     static_cast<Py_ssize_t>(bytes->size())));
    PyTuple_SetItem(tuple.get(), place++, value.release());
  }
  return owned(PyObject_CallObject(owned(PyObject_GetAttrString(owner, name)).get(), tuple.get()));
}

}  // namespace

Bridge::Bridge(std::initializer_list<Argument> arguments) {
  [[maybe_unused]] static const bool started = start_interpreter();
  const Lock lock;
  static PyObject* const module = [] {
    // First, since NumPy keeps the open() that it finds when it is imported.
    import_embedded("_antipode_inputs", "_antipode_inputs.py");
    return import_embedded("antipode", "bridge.py").release();
  }();
  object_ = call_with(module, "Bridge", arguments).release();
}

Bridge::~Bridge() {
  const Lock lock;
  Py_DecRef(static_cast<PyObject*>(object_));
}

std::string Bridge::call(const char* method, std::initializer_list<Argument> arguments) const {
  const Lock lock;
  const Object bytes = call_with(static_cast<PyObject*>(object_), method, arguments);
  return {PyBytes_AsString(bytes.get()), static_cast<size_t>(PyBytes_Size(bytes.get()))};
}

}  // namespace antipode::python

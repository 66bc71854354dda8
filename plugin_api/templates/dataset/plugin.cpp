#include <sstream>
#include <string>

#include "antipode/dataset.hpp"

using namespace antipode;

// An example to replace: a line "USER likes ITEM" for each pair.
class MyFormat {
 public:
  static About about() { return {"@NAME@", "Lines of the form: USER likes ITEM"}; }

  explicit MyFormat(const Setup& /*setup*/) {}

  // The host opens and unpacks the file, and then numbers, cleans and splits the records.
  static void parse(const std::string& name, const Reader& bytes, const RecordSink& sink) {
    std::istringstream lines(bytes.read_rest());
    size_t number = 0;
    for (std::string line; std::getline(lines, line);) {
      ++number;
      std::istringstream words(line);
      std::string user;
      std::string verb;
      std::string item;
      if (!(words >> user)) continue;
      if (!(words >> verb >> item) || verb != "likes") {
        throw Error(name + ":" + std::to_string(number) + ": expected USER likes ITEM");
      }
      sink.add(make_record(user, item));
    }
  }
};

ANTIPODE_EXPORT_DATASET(MyFormat)

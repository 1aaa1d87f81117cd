#include "protocol/record.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace warpbook::records {
namespace {

void require_type(bool holds, const char* type) {
  if (!holds) throw BadRecord(std::string("it must be ") + type);
}

// Takes the first name off a list such as "file, line, column".
std::string take_name(std::string_view& names) {
  const std::size_t end = std::min(names.find(','), names.size());
  std::string name(names.substr(0, end));
  names.remove_prefix(std::min(names.find_first_not_of(", ", end), names.size()));
  return name;
}

[[noreturn]] void reject_unknown_field(const json& from, std::string_view names, Tag tag) {
  json unknown = from;
  while (!names.empty()) unknown.erase(take_name(names));
  if (tag.key != nullptr) unknown.erase(tag.key);
  throw BadRecord('"' + unknown.begin().key() + "\": there is no such field");
}

struct SourceLineRecord : sim::SourceLine {
  WARPBOOK_RECORD(file, line, column)
};

}  // namespace

Json parse(std::string_view text) {
  auto value = std::make_shared<const json>(
      json::parse(text.begin(), text.end(), nullptr, /*allow_exceptions=*/false));
  return value->is_discarded() || value->is_null() ? nullptr : value;
}

std::string to_text(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

namespace detail {

void decode_fields(const json& from, std::string_view names, Tag tag, bool has_defaults,
                   std::initializer_list<FieldReader> fields) {
  require_type(from.is_object(), "an object");
  if (tag.key != nullptr) require_type(has_tag(from, tag), tag.value);
  std::size_t known = tag.key != nullptr ? 1 : 0;
  std::string_view names_left = names;
  for (const FieldReader& reader : fields) {
    const std::string name = take_name(names_left);
    const auto value = from.find(name);
    known += value != from.end() ? 1 : 0;
    try {
      if (value != from.end() && !value->is_null()) {
        reader.decode(*value, reader.field);
      } else if (!reader.is_optional && !has_defaults) {
        throw BadRecord("it is missing");
      }
    } catch (const BadRecord& error) {
      throw BadRecord('"' + name + "\": " + error.what());
    }
  }
  if (known < from.size()) reject_unknown_field(from, names, tag);
}

void encode_fields(json& to, std::string_view names, Tag tag,
                   std::initializer_list<FieldWriter> fields) {
  make_object(to);
  if (tag.key != nullptr) to[tag.key] = tag.value;
  for (const FieldWriter& writer : fields) {
    const std::string name = take_name(names);
    json value;
    writer.encode(value, writer.field);
    if (!value.is_null()) to[name] = std::move(value);
  }
}

std::uint64_t integer_between(const json& from, std::int64_t least, std::uint64_t most) {
  require_type(from.is_number(), "a number");
  // A long double holds every 64-bit integer exactly. Users may write 1e9 for a whole number.
  const auto value = from.get<long double>();
  if (value != std::trunc(value) || value < least || value > most) {
    throw BadRecord("it must be a whole number from " + std::to_string(least) + " to " +
                    std::to_string(most));
  }
  return value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                   : static_cast<std::uint64_t>(value);
}

std::size_t index_of(const std::string& name, std::span<const char* const> names) {
  std::string known;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (name == names[index]) return index;
    known.append(index == 0 ? "" : ", ").append(names[index]);
  }
  throw BadRecord("it must be one of " + known);
}

bool has_tag(const json& from, Tag tag) {
  const auto value = from.find(tag.key);
  return value != from.end() && *value == tag.value;
}

bool is_null(const json& from) { return from.is_null(); }
bool is_string(const json& from) { return from.is_string(); }

std::vector<const json*> elements(const json& from) {
  require_type(from.is_array(), "an array");
  std::vector<const json*> all;
  for (const json& element : from.get_ref<const json::array_t&>()) all.push_back(&element);
  return all;
}

std::vector<std::pair<const std::string*, const json*>> members(const json& from) {
  require_type(from.is_object(), "an object");
  std::vector<std::pair<const std::string*, const json*>> all;
  for (const auto& [name, value] : from.get_ref<const json::object_t&>()) {
    all.emplace_back(&name, &value);
  }
  return all;
}

const json& member(const json& from, const char* name) {
  const auto value = from.find(name);
  if (value == from.end()) throw BadRecord('"' + std::string(name) + "\": it is missing");
  return *value;
}

std::shared_ptr<json> make_json() { return std::make_shared<json>(); }
void make_array(json& to) { to = json(json::value_t::array); }
void make_object(json& to) { to = json(json::value_t::object); }
json& add_element(json& to) { return to.emplace_back(); }
json& add_member(json& to, const std::string& name) { return to[name]; }
void set_integer(json& to, std::int64_t value) { to = value; }
void set_integer(json& to, std::uint64_t value) { to = value; }

}  // namespace detail

void decode(const json& from, bool& to) {
  require_type(from.is_boolean(), "true or false");
  from.get_to(to);
}

void decode(const json& from, double& to) {
  require_type(from.is_number(), "a number");
  from.get_to(to);
}

void decode(const json& from, std::string& to) {
  require_type(from.is_string(), "a string");
  from.get_to(to);
}

void decode(const json& from, Json& to) { to = std::make_shared<const json>(from); }

void decode(const json& from, sim::Dim3& to) {
  std::vector<std::uint32_t> axes;
  decode(from, axes);
  require_type(axes.size() <= 3, "at most three numbers");
  axes.resize(3);
  to = {axes[0], axes[1], axes[2]};
}

void decode(const json& from, sim::SourceLine& to) {
  SourceLineRecord record;
  decode<SourceLineRecord>(from, record);
  to = record;  // NOLINT(cppcoreguidelines-slicing): the record adds no data.
}

void encode(json& to, bool from) { to = from; }
void encode(json& to, double from) { to = from; }
void encode(json& to, const std::string& from) { to = from; }

void encode(json& to, const Json& from) {
  if (from) to = *from;
}

void encode(json& to, const sim::Dim3& from) { encode(to, std::vector{from.x, from.y, from.z}); }
void encode(json& to, const sim::SourceLine& from) { encode(to, SourceLineRecord{from}); }

}  // namespace warpbook::records

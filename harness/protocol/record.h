// Structs to JSON and back. Decoding is strict: an unknown field, a missing one or a value of the
// wrong type throws BadRecord. A field may be absent only if it is a std::optional or a Json.
//
// Only record.cpp includes the whole JSON library, which takes seconds to compile in each file.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/faults.h"
#include "sim/core/types.h"

// Lists a struct's fields, which have the same names in JSON. The struct may also declare
//   static constexpr records::Tag kTag{...};  a constant field, by which a reader recognises it
//   static constexpr bool kHasDefaults = true;  an absent or null field then keeps its value
#define WARPBOOK_RECORD(...)                                   \
  static constexpr const char* kFieldNames = #__VA_ARGS__;     \
  void visit_fields(const auto& visit) { visit(__VA_ARGS__); } \
  void visit_fields(const auto& visit) const { visit(__VA_ARGS__); }

namespace warpbook::records {

using nlohmann::json;
// A value that is passed on without being decoded. It is empty for JSON's null.
using Json = std::shared_ptr<const json>;

class BadRecord : public InternalError {
 public:
  using InternalError::InternalError;
};

struct Tag {
  const char* key = nullptr;
  const char* value = nullptr;
};

template <typename T>
concept Record = requires {
  T::kFieldNames;
};
// An enum is written by name. names_of(value) lists all its names, in order.
template <typename T>
concept NamedEnum = requires(T value) {
  names_of(value);
};

// Empty if the text is not JSON.
Json parse(std::string_view text);
std::string to_text(const json& value);

// The few things that the templates below need of the JSON library.
namespace detail {

struct FieldReader {
  void* field;
  void (*decode)(const json& from, void* field);
  bool is_optional;
};
struct FieldWriter {
  const void* field;
  void (*encode)(json& to, const void* field);
};

void decode_fields(const json& from, std::string_view names, Tag tag, bool has_defaults,
                   std::initializer_list<FieldReader> fields);
void encode_fields(json& to, std::string_view names, Tag tag,
                   std::initializer_list<FieldWriter> fields);
std::uint64_t integer_between(const json& from, std::int64_t least, std::uint64_t most);
std::size_t index_of(const std::string& name, std::span<const char* const> names);
bool has_tag(const json& from, Tag tag);
bool is_null(const json& from);
bool is_string(const json& from);
std::vector<const json*> elements(const json& from);
std::vector<std::pair<const std::string*, const json*>> members(const json& from);
const json& member(const json& from, const char* name);

std::shared_ptr<json> make_json();
void make_array(json& to);
void make_object(json& to);
json& add_element(json& to);
json& add_member(json& to, const std::string& name);
void set_integer(json& to, std::int64_t value);
void set_integer(json& to, std::uint64_t value);

template <typename T>
inline constexpr bool kIsOptional = std::same_as<T, Json>;
template <typename T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

template <typename T>
constexpr Tag tag_of() {
  if constexpr (requires { T::kTag; }) return T::kTag;
  return {};
}

}  // namespace detail

void decode(const json& from, bool& to);
void decode(const json& from, double& to);
void decode(const json& from, std::string& to);
void decode(const json& from, Json& to);
void decode(const json& from, sim::Dim3& to);  // Axes that are left out become 0.
void decode(const json& from, sim::SourceLine& to);
template <typename T>
void decode(const json& from, std::optional<T>& to);
template <typename T>
void decode(const json& from, std::vector<T>& to);
template <typename T>
void decode(const json& from, std::map<std::string, T>& to);
template <Record T>
void decode(const json& from, T& to);

void encode(json& to, bool from);
void encode(json& to, double from);
void encode(json& to, const std::string& from);
void encode(json& to, const Json& from);
void encode(json& to, const sim::Dim3& from);
void encode(json& to, const sim::SourceLine& from);
template <typename T>
void encode(json& to, const std::optional<T>& from);
template <typename T>
void encode(json& to, const std::vector<T>& from);
template <typename T>
void encode(json& to, const std::map<std::string, T>& from);
template <Record T>
void encode(json& to, const T& from);

template <std::integral T>
void decode(const json& from, T& to) {
  using Limits = std::numeric_limits<T>;
  to = static_cast<T>(detail::integer_between(from, Limits::min(), Limits::max()));
}

template <std::integral T>
void encode(json& to, T from) {
  detail::set_integer(to,
                      std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{from});
}

template <NamedEnum T>
std::string name_of(T value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum T>
T named(const std::string& name) {
  return static_cast<T>(detail::index_of(name, names_of(T{})));
}

template <NamedEnum T>
void decode(const json& from, T& to) {
  std::string name;
  decode(from, name);
  to = named<T>(name);
}

template <NamedEnum T>
void encode(json& to, T from) {
  encode(to, name_of(from));
}

template <typename T>
void decode(const json& from, std::optional<T>& to) {
  if (!detail::is_null(from)) decode(from, to.emplace(T{}));
}

template <typename T>
void encode(json& to, const std::optional<T>& from) {
  if (from) encode(to, *from);
}

template <typename T>
void decode(const json& from, std::vector<T>& to) {
  const std::vector<const json*> elements = detail::elements(from);
  to = std::vector<T>(elements.size());
  for (std::size_t i = 0; i < to.size(); ++i) decode(*elements[i], to[i]);
}

template <typename T>
void encode(json& to, const std::vector<T>& from) {
  detail::make_array(to);
  for (const T& element : from) encode(detail::add_element(to), element);
}

template <typename T>
void decode(const json& from, std::map<std::string, T>& to) {
  for (const auto& [name, value] : detail::members(from)) decode(*value, to[*name]);
}

template <typename T>
void encode(json& to, const std::map<std::string, T>& from) {
  detail::make_object(to);
  for (const auto& [name, value] : from) encode(detail::add_member(to, name), value);
}

namespace detail {

template <typename T>
void decode_field(const json& from, void* field) {
  decode(from, *static_cast<T*>(field));
}

template <typename T>
void encode_field(json& to, const void* field) {
  encode(to, *static_cast<const T*>(field));
}

}  // namespace detail

template <Record T>
void decode(const json& from, T& to) {
  constexpr bool kHasDefaults = requires { T::kHasDefaults; };
  to.visit_fields([&]<typename... Field>(Field&... field) {
    detail::decode_fields(
        from, T::kFieldNames, detail::tag_of<T>(), kHasDefaults,
        {detail::FieldReader{&field, detail::decode_field<Field>, detail::kIsOptional<Field>}...});
  });
}

template <Record T>
void encode(json& to, const T& from) {
  from.visit_fields([&]<typename... Field>(const Field&... field) {
    detail::encode_fields(to, T::kFieldNames, detail::tag_of<T>(),
                          {detail::FieldWriter{&field, detail::encode_field<Field>}...});
  });
}

// Decodes on top of `base`, which matters for a record that has defaults.
template <typename T>
T decoded(const Json& from, T base = {}) {
  if (!from) throw BadRecord("it is not JSON");
  decode(*from, base);
  return base;
}

// The record, if `from` carries its tag.
template <Record T>
std::optional<T> decoded_if(const Json& from) {
  if (!from || !detail::has_tag(*from, T::kTag)) return std::nullopt;
  return decoded<T>(from);
}

template <typename T>
std::string encoded(const T& from) {
  const std::shared_ptr<json> value = detail::make_json();
  encode(*value, from);
  return to_text(*value);
}

}  // namespace warpbook::records

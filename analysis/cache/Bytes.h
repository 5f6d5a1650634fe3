// Writes plain data as bytes and reads it back, for pipes and cache entries.
//
// JSON would not do: paths and messages need not be UTF-8. A struct takes part
// through a function `fields(Archive &, Struct &)` that passes on its members.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>
#include <vector>

namespace cudatidy::cache {

class ByteWriter {
public:
  template <typename... Values> void operator()(Values &...Each) {
    (write(Each), ...);
  }

  std::string Bytes;

private:
  void write(std::string &Text) {
    number(Text.size());
    Bytes += Text;
  }
  template <typename Item> void write(std::vector<Item> &Items) {
    number(Items.size());
    for (Item &Each : Items)
      write(Each);
  }
  template <typename Value> void write(Value &Each) {
    if constexpr (std::is_integral_v<Value>)
      number(Each);
    else
      fields(*this, Each);
  }
  void number(uint64_t Number) {
    llvm::raw_string_ostream Out(Bytes);
    llvm::encodeULEB128(Number, Out);
  }
};

class ByteReader {
public:
  explicit ByteReader(llvm::StringRef Bytes) : Rest(Bytes) {}

  template <typename... Values> void operator()(Values &...Each) {
    (read(Each), ...);
  }

  bool readAll() const { return !Failed && Rest.empty(); }

private:
  void read(std::string &Text) {
    const size_t Size = count();
    Text = Rest.take_front(Size);
    Rest = Rest.drop_front(Size);
  }
  template <typename Item> void read(std::vector<Item> &Items) {
    for (size_t Left = count(); Left > 0 && !Failed; --Left)
      read(Items.emplace_back());
  }
  template <typename Value> void read(Value &Each) {
    if constexpr (std::is_integral_v<Value>)
      Each = static_cast<Value>(number());
    else
      fields(*this, Each);
  }
  uint64_t number() {
    unsigned Size = 0;
    const char *Problem = nullptr;
    const uint64_t Number = llvm::decodeULEB128(Rest.bytes_begin(), &Size,
                                                Rest.bytes_end(), &Problem);
    Failed |= Problem != nullptr;
    Rest = Rest.substr(Size);
    return Number;
  }
  /// Each thing counted takes at least a byte.
  size_t count() {
    const uint64_t Count = number();
    Failed |= Count > Rest.size();
    return Failed ? 0 : Count;
  }

  llvm::StringRef Rest;
  bool Failed = false;
};

template <typename Value> std::string toBytes(Value Data) {
  ByteWriter Writer;
  Writer(Data);
  return std::move(Writer.Bytes);
}

template <typename Value>
std::optional<Value> fromBytes(llvm::StringRef Bytes) {
  Value Data;
  ByteReader Reader(Bytes);
  Reader(Data);
  if (!Reader.readAll())
    return std::nullopt;
  return Data;
}

} // namespace cudatidy::cache

#include "coordinator/inputs/networks/flat_table.h"

#include <flatbuffers/flatbuffers.h>

#include <algorithm>

namespace boardbench::networks {
namespace {

using flatbuffers::uoffset_t;

const uint8_t* Start(const FlatFile& file) {
  return reinterpret_cast<const uint8_t*>(file.bytes.data());
}

// A larger model keeps its weights after the FlatBuffer.
flatbuffers::Verifier VerifierOf(const FlatFile& file) {
  return flatbuffers::Verifier(
      Start(file),
      std::min<size_t>(file.bytes.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1));
}

// Null if the offset leads out of the file.
const uint8_t* Follow(FlatFile& file, const uint8_t* offset) {
  const uoffset_t distance =
      VerifierOf(file).VerifyOffset(offset - Start(file));
  file.damaged |= distance == 0;
  return distance == 0 ? nullptr : offset + distance;
}

}  // namespace

FlatTable FlatTable::Root(FlatFile& file) { return At(&file, Start(file)); }

FlatTable FlatTable::At(FlatFile* file, const uint8_t* offset) {
  FlatTable found;
  const uint8_t* table = offset == nullptr ? nullptr : Follow(*file, offset);
  if (table == nullptr) return found;
  if (!VerifierOf(*file).VerifyTableStart(table)) {
    file->damaged = true;
    return found;
  }
  found.file_ = file;
  found.table_ = table;
  return found;
}

const uint8_t* FlatTable::Field(int field, size_t size) const {
  if (table_ == nullptr) return nullptr;
  const size_t offset =
      reinterpret_cast<const flatbuffers::Table*>(table_)
          ->GetOptionalFieldOffset(flatbuffers::FieldIndexToOffset(
              static_cast<flatbuffers::voffset_t>(field)));
  if (offset == 0) return nullptr;
  if (VerifierOf(*file_).Verify(table_ - Start(*file_) + offset, size))
    return table_ + offset;
  file_->damaged = true;
  return nullptr;
}

std::string_view FlatTable::Bytes(int field, size_t item_bytes) const {
  return BytesAt(Field(field, sizeof(uoffset_t)), item_bytes);
}

std::vector<std::string_view> FlatTable::Texts(int field) const {
  const std::string_view offsets = ToCopy(Bytes(field, sizeof(uoffset_t)));
  std::vector<std::string_view> texts;
  for (size_t at = 0; at < offsets.size(); at += sizeof(uoffset_t))
    texts.push_back(ToCopy(
        BytesAt(reinterpret_cast<const uint8_t*>(offsets.data()) + at, 1)));
  return texts;
}

std::string_view FlatTable::BytesAt(const uint8_t* offset,
                                    size_t item_bytes) const {
  const uint8_t* list = offset == nullptr ? nullptr : Follow(*file_, offset);
  if (list == nullptr) return {};
  if (!VerifierOf(*file_).VerifyVectorOrString(list, item_bytes)) {
    file_->damaged = true;
    return {};
  }
  return {reinterpret_cast<const char*>(list + sizeof(uoffset_t)),
          flatbuffers::ReadScalar<uoffset_t>(list) * item_bytes};
}

std::string_view FlatTable::ToCopy(std::string_view stored) const {
  constexpr size_t kMostCopies = 8;
  if (stored.empty()) return {};
  file_->copied += stored.size();
  file_->damaged |= file_->copied > kMostCopies * file_->bytes.size();
  return file_->damaged ? std::string_view() : stored;
}

FlatTable FlatTable::Child(int field) const {
  return At(file_, Field(field, sizeof(uoffset_t)));
}

std::vector<FlatTable> FlatTable::Children(int field) const {
  const std::string_view offsets = ToCopy(Bytes(field, sizeof(uoffset_t)));
  std::vector<FlatTable> tables;
  for (size_t at = 0; at < offsets.size(); at += sizeof(uoffset_t))
    tables.push_back(
        At(file_, reinterpret_cast<const uint8_t*>(offsets.data()) + at));
  return tables;
}

}  // namespace boardbench::networks

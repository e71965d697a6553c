// The messages still mean what they did in each descriptor of tests/fixtures.
#include <filesystem>
#include <string>
#include <vector>

#include "common/os/files.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "gtest/gtest.h"

namespace boardbench {
namespace {

namespace pb = google::protobuf;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Breaks = std::vector<std::string>;

// Names count as well as numbers, since runners speak the JSON form.
std::string Meaning(const pb::FieldDescriptor& field) {
  std::string meaning = field.name() +
                        (field.is_repeated() ? " repeated " : " ") +
                        field.type_name();
  if (field.message_type()) meaning += field.message_type()->full_name();
  if (field.enum_type()) meaning += field.enum_type()->full_name();
  if (field.containing_oneof()) meaning += field.containing_oneof()->name();
  return meaning;
}

// Only calls carry these messages, so no stored file or runner has them.
bool IsOnlySent(const pb::Descriptor& message) {
  return message.file()->name() == "proto/agent.proto" &&
         (message.name() == "Version" || message.name().ends_with("Request") ||
          message.name().ends_with("Response"));
}

bool IsRetired(const pb::FieldDescriptor& old, const pb::DescriptorPool& now) {
  const auto* message =
      now.FindMessageTypeByName(old.containing_type()->full_name());
  return message && IsOnlySent(*message) &&
         message->IsReservedNumber(old.number());
}

void Compare(const pb::EnumDescriptor& old, const pb::DescriptorPool& now,
             Breaks& breaks) {
  // Each field of this type is then retired or a break.
  if (!now.FindEnumTypeByName(old.full_name())) return;
  for (int i = 0; i < old.value_count(); ++i) {
    const pb::EnumValueDescriptor& value = *old.value(i);
    const auto* kept = now.FindEnumValueByName(value.full_name());
    if (!kept || kept->number() != value.number())
      breaks.push_back(value.full_name());
  }
}

void Compare(const pb::Descriptor& old, const pb::DescriptorPool& now,
             Breaks& breaks) {
  for (int i = 0; i < old.field_count(); ++i) {
    const pb::FieldDescriptor& field = *old.field(i);
    if (IsRetired(field, now)) continue;
    const auto* kept = now.FindFieldByName(field.full_name());
    if (!kept || kept->number() != field.number() ||
        Meaning(*kept) != Meaning(field)) {
      breaks.push_back(field.full_name());
    }
  }
  for (int i = 0; i < old.nested_type_count(); ++i)
    Compare(*old.nested_type(i), now, breaks);
  for (int i = 0; i < old.enum_type_count(); ++i)
    Compare(*old.enum_type(i), now, breaks);
}

void Compare(const pb::ServiceDescriptor& old, const pb::DescriptorPool& now,
             Breaks& breaks) {
  for (int i = 0; i < old.method_count(); ++i) {
    const pb::MethodDescriptor& method = *old.method(i);
    const auto* kept = now.FindMethodByName(method.full_name());
    if (!kept || kept->DebugString() != method.DebugString())
      breaks.push_back(method.full_name());
  }
}

// The files come in the order of their imports.
void Fill(pb::DescriptorPool& pool, const pb::FileDescriptorSet& files) {
  ASSERT_GT(files.file_size(), 0);
  for (const auto& file : files.file())
    ASSERT_NE(pool.BuildFile(file), nullptr) << file.name();
}

Breaks FindBreaks(const pb::FileDescriptorSet& old,
                  const pb::FileDescriptorSet& now) {
  pb::DescriptorPool old_pool;
  pb::DescriptorPool pool;
  Fill(old_pool, old);
  Fill(pool, now);
  Breaks breaks;
  if (testing::Test::HasFailure()) return breaks;
  for (const auto& each : old.file()) {
    const pb::FileDescriptor& file = *old_pool.FindFileByName(each.name());
    for (int i = 0; i < file.message_type_count(); ++i)
      Compare(*file.message_type(i), pool, breaks);
    for (int i = 0; i < file.enum_type_count(); ++i)
      Compare(*file.enum_type(i), pool, breaks);
    for (int i = 0; i < file.service_count(); ++i)
      Compare(*file.service(i), pool, breaks);
  }
  return breaks;
}

pb::FileDescriptorSet ReadDescriptors(const os::Path& path) {
  pb::FileDescriptorSet files;
  const auto bytes = os::ReadFile(path);
  EXPECT_TRUE(bytes.ok() && files.ParseFromString(*bytes)) << path;
  return files;
}

TEST(Protocol, KeepsEveryEarlierFieldAndCall) {
  int versions = 0;
  for (const auto& saved : std::filesystem::directory_iterator(
           BOARDBENCH_SOURCE_DIR "/tests/fixtures")) {
    EXPECT_THAT(FindBreaks(ReadDescriptors(saved.path() / "protocol.binpb"),
                           ReadDescriptors(BOARDBENCH_DESCRIPTORS)),
                IsEmpty())
        << saved.path();
    ++versions;
  }
  EXPECT_GT(versions, 0);
}

TEST(Protocol, TheComparisonNoticesAChangedFieldOrCall) {
  const pb::FileDescriptorSet old = ReadDescriptors(BOARDBENCH_DESCRIPTORS);
  pb::FileDescriptorSet changed = old;
  for (auto& file : *changed.mutable_file()) {
    for (auto& message : *file.mutable_message_type()) {
      if (message.name() != "JournalHeader") continue;
      message.mutable_field(0)->set_number(1000);
      message.mutable_field(1)->set_type(pb::FieldDescriptorProto::TYPE_STRING);
    }
    if (file.name() == "proto/agent.proto") {
      file.mutable_service(0)->mutable_method(0)->set_client_streaming(true);
    }
  }
  EXPECT_THAT(FindBreaks(old, changed),
              ElementsAre("boardbench.v1.Agent.Describe",
                          "boardbench.v1.JournalHeader.format",
                          "boardbench.v1.JournalHeader.arrival"));
}

TEST(Protocol, AFieldMayGoOnlyIfItIsReservedAndWasNeverStored) {
  const pb::FileDescriptorSet old = ReadDescriptors(BOARDBENCH_DESCRIPTORS);
  const auto without_last_field = [&](const std::string& name, bool reserve) {
    pb::FileDescriptorSet changed = old;
    for (auto& file : *changed.mutable_file()) {
      for (auto& message : *file.mutable_message_type()) {
        if (message.name() != name) continue;
        const int number = message.field().rbegin()->number();
        message.mutable_field()->RemoveLast();
        if (!reserve) continue;
        auto& range = *message.add_reserved_range();
        range.set_start(number);
        range.set_end(number + 1);
      }
    }
    return FindBreaks(old, changed);
  };
  EXPECT_THAT(without_last_field("CancelRequest", true), IsEmpty());
  EXPECT_THAT(without_last_field("CancelRequest", false),
              ElementsAre("boardbench.v1.CancelRequest.discard"));
  for (const char* stored : {"JournalHeader", "Revocation", "RoundRequest"})
    EXPECT_EQ(without_last_field(stored, true).size(), 1U) << stored;
}

}  // namespace
}  // namespace boardbench

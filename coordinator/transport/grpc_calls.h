// The three shapes of call on a completion queue. Each has one operation
// outstanding at a time, with itself as the tag.
#ifndef BOARDBENCH_COORDINATOR_TRANSPORT_GRPC_CALLS_H_
#define BOARDBENCH_COORDINATOR_TRANSPORT_GRPC_CALLS_H_

#include <grpcpp/grpcpp.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "coordinator/plan/cases/plan_file.h"
#include "proto/agent.grpc.pb.h"

namespace boardbench::transport {

class Call {
 public:
  using Finished = std::function<void(const grpc::Status&)>;

  virtual ~Call() = default;

  // Handles a completed operation. Returns whether another is outstanding.
  bool Proceed(bool ok) {
    if (abandoned_) return false;
    if (!finishing_) return Advance(ok);
    finished_(status_);
    return false;
  }

  void Abandon() {
    abandoned_ = true;
    context_.TryCancel();
  }

  grpc::ClientContext& context() { return context_; }

 protected:
  explicit Call(Finished finished) : finished_(std::move(finished)) {}

  virtual bool Advance(bool ok) = 0;

  // For the stream's Finish, after which the callback runs.
  grpc::Status* BeginFinish() {
    finishing_ = true;
    return &status_;
  }
  bool abandoned() const { return abandoned_; }

 private:
  grpc::ClientContext context_;
  Finished finished_;
  grpc::Status status_;
  bool finishing_ = false;
  bool abandoned_ = false;
};

template <typename Response>
class UnaryCall final : public Call {
 public:
  explicit UnaryCall(
      std::function<void(const grpc::Status&, const Response&)> reply)
      : Call([this, reply = std::move(reply)](const grpc::Status& status) {
          reply(status, response_);
        }) {}

  void Start(
      std::unique_ptr<grpc::ClientAsyncResponseReader<Response>> reader) {
    reader_ = std::move(reader);
    reader_->Finish(&response_, BeginFinish(), static_cast<Call*>(this));
  }

 private:
  bool Advance(bool /*ok*/) override { return false; }

  std::unique_ptr<grpc::ClientAsyncResponseReader<Response>> reader_;
  Response response_;
};

class UploadCall final : public Call {
 public:
  UploadCall(const v1::FileRef& file, const cases::PlanFile& content,
             uint64_t offset, std::function<void(uint64_t)> on_chunk,
             Finished finished)
      : Call(
            [this, finished = std::move(finished)](const grpc::Status& status) {
              finished(read_error_.ok() ? status : read_error_);
            }),
        on_chunk_(std::move(on_chunk)),
        content_(content),
        sent_(offset) {
    *chunk_.mutable_file() = file;
    chunk_.set_offset(offset);
  }

  void Start(v1::Agent::Stub& stub, grpc::CompletionQueue& queue) {
    writer_ = stub.AsyncUploadFile(&context(), &response_, &queue,
                                   static_cast<Call*>(this));
  }

 private:
  bool Advance(bool ok) override {
    constexpr size_t kChunkBytes = size_t{256} << 10;
    on_chunk_(sent_);
    if (!ok || sent_last_) return Finish();
    absl::StatusOr<std::string> data = content_.Read(sent_, kChunkBytes);
    if (!data.ok()) {
      read_error_ = {grpc::StatusCode::FAILED_PRECONDITION,
                     std::string(data.status().message())};
      context().TryCancel();
      return Finish();
    }
    chunk_.set_data(*std::move(data));
    sent_ += chunk_.data().size();
    sent_last_ = sent_ >= content_.size;
    grpc::WriteOptions options;
    if (sent_last_) options.set_last_message();
    writer_->Write(chunk_, options, static_cast<Call*>(this));
    chunk_.Clear();
    return true;
  }

  bool Finish() {
    writer_->Finish(BeginFinish(), static_cast<Call*>(this));
    return true;
  }

  std::unique_ptr<grpc::ClientAsyncWriter<v1::FileChunk>> writer_;
  v1::UploadFileResponse response_;
  v1::FileChunk chunk_;
  std::function<void(uint64_t)> on_chunk_;
  const cases::PlanFile& content_;
  uint64_t sent_;
  grpc::Status read_error_;
  bool sent_last_ = false;
};

class FollowCall final : public Call {
 public:
  FollowCall(std::function<void(const v1::FollowResponse&)> receive,
             Finished finished)
      : Call(std::move(finished)), receive_(std::move(receive)) {}

  void Start(v1::Agent::Stub& stub, const v1::FollowRequest& request,
             grpc::CompletionQueue& queue) {
    reader_ =
        stub.AsyncFollow(&context(), request, &queue, static_cast<Call*>(this));
  }

 private:
  bool Advance(bool ok) override {
    if (!ok) {
      reader_->Finish(BeginFinish(), static_cast<Call*>(this));
      return true;
    }
    if (std::exchange(reading_, true)) receive_(response_);
    if (abandoned()) return false;
    reader_->Read(&response_, static_cast<Call*>(this));
    return true;
  }

  std::function<void(const v1::FollowResponse&)> receive_;
  std::unique_ptr<grpc::ClientAsyncReader<v1::FollowResponse>> reader_;
  v1::FollowResponse response_;
  bool reading_ = false;
};

}  // namespace boardbench::transport

#endif  // BOARDBENCH_COORDINATOR_TRANSPORT_GRPC_CALLS_H_

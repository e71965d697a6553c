#include "workloads/backends/cuda/threads.cuh"
#include "workloads/native/linreg/cuda.h"

namespace boardbench::cuda {

// A warp's rows and their residuals. Those past the table's end stay 0.
template <unsigned kEach>
class WarpRows {
 public:
  DEVICE explicit WarpRows(const Table& table)
      : table_(table),
        first_(part() * (kEach * kWarp) + threadIdx.x % kWarp),
        left_(first_ < table.rows ? Least(table.rows - first_, kEach * kWarp)
                                  : 0) {}

  DEVICE static uint64_t part() { return GridThread() / kWarp; }

  DEVICE void Predict(const float* weights) {
    const float bias = weights[table_.features];
    Load(Resolve(table_.y), residuals_);
    UNROLL
    for (unsigned k = 0; k < kEach; ++k) residuals_[k] = bias - residuals_[k];
    for (unsigned j = 0; j < table_.features; ++j) {
      float column[kEach];
      Load(Column(j), column);
      const float weight = weights[j];
      UNROLL
      for (unsigned k = 0; k < kEach; ++k) residuals_[k] += weight * column[k];
    }
    UNROLL
    for (unsigned k = 0; k < kEach; ++k) {
      if (!Has(k)) residuals_[k] = 0;
    }
  }

  DEVICE void Read(const float* residuals) { Load(residuals, residuals_); }

  DEVICE void Write(float* residuals) const {
    UNROLL
    for (unsigned k = 0; k < kEach; ++k) {
      if (Has(k)) residuals[first_ + k * kWarp] = residuals_[k];
    }
  }

  // Sets this warp's one of each unknown's `count` parts.
  DEVICE void WriteDotProducts(float* parts, uint64_t count) const {
    const auto write = [&](unsigned j, float of_thread) {
      const float sum = WarpSum(of_thread);
      if (threadIdx.x % kWarp == 0 && part() < count) {
        parts[j * count + part()] = sum;
      }
    };
    for (unsigned j = 0; j < table_.features; ++j) {
      float column[kEach];
      Load(Column(j), column);
      float sum = 0;
      UNROLL
      for (unsigned k = 0; k < kEach; ++k) sum += residuals_[k] * column[k];
      write(j, sum);
    }
    float sum = 0;
    UNROLL
    for (const float residual : residuals_) sum += residual;
    write(table_.features, sum);
  }

 private:
  DEVICE bool Has(unsigned k) const { return k * kWarp < left_; }

  DEVICE const float* Column(unsigned j) const {
    return Resolve(table_.x) + j * table_.rows;
  }

  DEVICE void Load(const float* column, float (&values)[kEach]) const {
    UNROLL
    for (unsigned k = 0; k < kEach; ++k) {
      values[k] = Has(k) ? LoadConstant(column + first_ + k * kWarp) : 0;
    }
  }

  const Table table_;
  const uint64_t first_;
  const unsigned left_;
  float residuals_[kEach];
};

// One unknown's state, in registers.
class Unknown {
 public:
  DEVICE Unknown(const Optimizer& optimizer, unsigned index)
      : adam_(optimizer),
        index_(index),
        weight_(Resolve(optimizer.weights)[index]),
        mean_(Resolve(optimizer.mean)[index]),
        square_(Resolve(optimizer.square)[index]) {}

  DEVICE float weight() const { return weight_; }

  DEVICE void Step(float dot_product) {
    // Only the powers need double precision, which is slow on a Jetson.
    adam_.beta1_power *= adam_.beta1;
    adam_.beta2_power *= adam_.beta2;
    const float rate =
        adam_.learning_rate *
        __builtin_sqrtf(static_cast<float>(1 - adam_.beta2_power)) /
        static_cast<float>(1 - adam_.beta1_power);
    before_ = weight_;
    gradient_ = 2 * dot_product;
    mean_ += (gradient_ - mean_) * (1 - adam_.beta1);
    square_ += (gradient_ * gradient_ - square_) * (1 - adam_.beta2);
    weight_ -= rate * mean_ / (__builtin_sqrtf(square_) + adam_.epsilon);
  }

  DEVICE void Write() const {
    Resolve(adam_.weights)[index_] = weight_;
    Resolve(adam_.weights_before)[index_] = before_;
    Resolve(adam_.gradient)[index_] = gradient_;
    Resolve(adam_.mean)[index_] = mean_;
    Resolve(adam_.square)[index_] = square_;
  }

 private:
  Optimizer adam_;
  const unsigned index_;
  float weight_;
  float mean_;
  float square_;
  float before_ = 0;
  float gradient_ = 0;
};

KERNEL(StartFit) {
  for (uint64_t j = GridThread(); j <= args.features; j += GridThreads()) {
    Resolve(args.optimizer.weights)[j] =
        j < args.features ? args.first_weight : args.first_bias;
    Resolve(args.optimizer.mean)[j] = 0;
    Resolve(args.optimizer.square)[j] = 0;
  }
}

KERNEL(Residuals) {
  WarpRows<kRowsPerThread> rows(args.table);
  rows.Predict(Resolve(args.weights));
  rows.Write(Resolve(args.residuals));
}

KERNEL(DotProducts) {
  WarpRows<kRowsPerThread> rows(args.table);
  rows.Read(Resolve(args.residuals));
  rows.WriteDotProducts(Resolve(args.parts), args.table.parts());
}

KERNEL(GradientParts) {
  WarpRows<kRowsPerThread> rows(args.table);
  rows.Predict(Resolve(args.weights));
  rows.WriteDotProducts(Resolve(args.parts), args.table.parts());
}

KERNEL(SumLoss) {
  const float* parts = Resolve(args.parts);
  const float sum = BlockSum(args.count, [&](uint64_t i) { return parts[i]; });
  if (threadIdx.x == 0) *Resolve(args.loss) = sum;
}

KERNEL(AdamStep) {
  const float* parts = Resolve(args.parts) + blockIdx.x * args.count;
  const float sum = BlockSum(args.count, [&](uint64_t i) { return parts[i]; });
  if (threadIdx.x != 0) return;
  Unknown unknown(args.optimizer, blockIdx.x);
  unknown.Step(sum);
  unknown.Write();
}

// Shared memory has the weights, and then each one's part from every warp.
template <unsigned kEach>
DEVICE void FitInOneBlock(const FusedFit& args) {
  const unsigned unknowns = args.table.features + 1;
  const unsigned warps = blockDim.x / kWarp;
  const unsigned j = threadIdx.x;
  const bool owns_unknown = j < unknowns;
  float* weights = SharedFloats();
  float* parts = weights + unknowns;
  WarpRows<kEach> rows(args.table);
  Unknown unknown(args.optimizer, owns_unknown ? j : 0);
  for (unsigned step = 0; step < args.steps; ++step) {
    if (owns_unknown) weights[j] = unknown.weight();
    SyncThreads();
    rows.Predict(weights);
    rows.WriteDotProducts(parts, warps);
    SyncThreads();
    if (owns_unknown) {
      float sum = 0;
      for (unsigned warp = 0; warp < warps; ++warp) {
        sum += parts[j * warps + warp];
      }
      unknown.Step(sum);
    }
  }
  if (owns_unknown) unknown.Write();
}

KERNEL(FusedFit) {
  if (args.table.rows <= FusedFit::kFewRowsPerThread * blockDim.x) {
    FitInOneBlock<FusedFit::kFewRowsPerThread>(args);
  } else {
    FitInOneBlock<kRowsPerThread>(args);
  }
}

}  // namespace boardbench::cuda

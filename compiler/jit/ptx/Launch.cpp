// The entry point, and the primitives in PTX.
#include "Lowering.h"
#include "Primitives.h"
#include "Reports.h"
#include "Spaces.h"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace pisycl::jit::ptx {
namespace {

using AxisRegisters = std::array<Intrinsic::ID, 3>;
constexpr AxisRegisters ThreadId = {Intrinsic::nvvm_read_ptx_sreg_tid_x,
                                    Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                    Intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr AxisRegisters BlockSize = {Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                                     Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                     Intrinsic::nvvm_read_ptx_sreg_ntid_z};
constexpr AxisRegisters BlockId = {Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                   Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                   Intrinsic::nvvm_read_ptx_sreg_ctaid_z};

Value* readRegister(IRBuilder<>& B, simt::Register Which, unsigned Axis) {
  const AxisRegisters& Of = Which == simt::Register::ThreadId    ? ThreadId
                            : Which == simt::Register::BlockSize ? BlockSize
                                                                 : BlockId;
  return B.CreateIntrinsic(Of[Axis], {});
}

/// With a bound, the assembler uses no more registers than let such a block start.
void boundBlocks(Function& Entry, const pi_jit_request& Request) {
  const auto& Size = Request.local_size;
  if (simt::hasFixedBlock(Request))
    Entry.addFnAttr("nvvm.reqntid", formatv("{0},{1},{2}", Size[0], Size[1], Size[2]).str());
  else
    Entry.addFnAttr("nvvm.maxntid", std::to_string(simt::largestBlock(Request)));
}

/// A sum with a constant is 0, or no smaller than half of that constant's last place.
bool isNeverSubnormal(const Value* V) {
  using namespace PatternMatch;
  const APFloat* Term = nullptr;
  return match(V, m_FAdd(m_Value(), m_APFloat(Term))) && Term->isFiniteNonZero() &&
         ilogb(*Term) > -100;
}

Value* lowerPrimitive(Primitive Kind, CallInst& Call, IRBuilder<>& B) {
  const auto WithSameArguments = [&](Intrinsic::ID Instruction) {
    return B.CreateIntrinsic(Call.getType(), Instruction, SmallVector<Value*>(Call.args()));
  };
  switch (Kind) {
    using enum Primitive;
  case SpaceOf:
    return spaceFrom(B, B.CreateIntrinsic(Intrinsic::nvvm_isspacep_shared, {Call.getArgOperand(0)}),
                     B.CreateIntrinsic(Intrinsic::nvvm_isspacep_local, {Call.getArgOperand(0)}));
  case WorkGroupBarrier:
    return B.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {B.getInt32(0)});
  case SubGroupBarrier:
    return B.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {B.getInt32(WholeWarp)});
  case Shuffle:
    return B.CreateIntrinsic(Intrinsic::nvvm_shfl_sync_idx_i32,
                             {B.getInt32(WholeWarp), Call.getArgOperand(0), Call.getArgOperand(1),
                              B.getInt32(WarpSize - 1)});
  case Ballot:
    return B.CreateZExt(B.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync,
                                          {B.getInt32(WholeWarp), Call.getArgOperand(0)}),
                        B.getInt64Ty());
  case Rsqrt:
    // To keep subnormals takes three more instructions.
    return WithSameArguments(isNeverSubnormal(Call.getArgOperand(0))
                                 ? Intrinsic::nvvm_rsqrt_approx_ftz_f
                                 : Intrinsic::nvvm_rsqrt_approx_f);
  case NativeRsqrt:
    return WithSameArguments(Intrinsic::nvvm_rsqrt_approx_ftz_f);
  case NativeSqrt:
    return WithSameArguments(Intrinsic::nvvm_sqrt_approx_ftz_f);
  case NativeDivide:
    return WithSameArguments(Intrinsic::nvvm_div_approx_ftz_f);
  case NativeExp2:
    return WithSameArguments(Intrinsic::nvvm_ex2_approx_ftz);
  case NativeLog2:
    return WithSameArguments(Intrinsic::nvvm_lg2_approx_ftz_f);
  case NativeSin:
    return WithSameArguments(Intrinsic::nvvm_sin_approx_ftz_f);
  case NativeCos:
    return WithSameArguments(Intrinsic::nvvm_cos_approx_ftz_f);
  case AssertFail:
    reportFailure(B, Call, Call.getFunction()->getArg(1));
    return B.CreateIntrinsic(Intrinsic::nvvm_exit, {});
  default:
    return nullptr; // The driver supplies it, as it does vprintf.
  }
}

} // namespace

Function& lowerLaunch(Function& Kernel, const pi_jit_request& Request, simt::Form Kind) {
  Function& Entry = simt::lowerGrid(Kernel, Request, Kind, WarpSize, readRegister);
  Entry.setCallingConv(CallingConv::PTX_Kernel);
  boundBlocks(Entry, Request);
  lowerPrimitives(Entry, lowerPrimitive);
  return Entry;
}

} // namespace pisycl::jit::ptx

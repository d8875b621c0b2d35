"""The ops of SPIR-V that the engine holds pure, although they are convergent, or undefined for some operands."""

from mlirnb.semantics.model import Model
from mlirnb.semantics.threads import CONVERGENT

_PARTIAL = "SDiv UDiv SMod UMod SRem VectorExtractDynamic VectorInsertDynamic"
_CONVERGENT = """GroupBroadcast GroupFAdd GroupFMax GroupFMin GroupIAdd GroupSMax GroupSMin GroupUMax GroupUMin
KHR.GroupFMul KHR.GroupIMul GroupNonUniformBroadcast GroupNonUniformRotateKHR GroupNonUniformShuffle
GroupNonUniformShuffleDown GroupNonUniformShuffleUp GroupNonUniformShuffleXor KHR.CooperativeMatrixMulAdd"""

MODELS: dict[str, Model] = {
    **dict.fromkeys(_PARTIAL.split(), Model()),
    **dict.fromkeys(_CONVERGENT.split(), CONVERGENT),
}

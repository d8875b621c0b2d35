"""LLVM's logs call a pass by its C++ class. Users know it by the name that `opt` takes."""

import re

_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_ANALYSIS = re.compile(r"(Require|Invalidate)AnalysisPass<(?:llvm::)?(\w+?)(?:Analysis)?[,>]")
# The classes whose name is not simply their words joined by hyphens, from LLVM's PassRegistry.def.
_IRREGULAR = {
    "AAManager": "aa",
    "AggressiveInstCombine": "aggressive-instcombine",
    "AlwaysInliner": "always-inline",
    "Annotation2Metadata": "annotation2metadata",
    "ArgumentPromotion": "argpromotion",
    "BreakCriticalEdges": "break-crit-edges",
    "CallSiteSplitting": "callsite-splitting",
    "ConstantMerge": "constmerge",
    "ControlHeightReduction": "chr",
    "CoroConditionalWrapper": "coro-cond",
    "CorrelatedValuePropagation": "correlated-propagation",
    "CrossDSOCFI": "cross-dso-cfi",
    "DeadArgumentElimination": "deadargelim",
    "EliminateAvailableExternally": "elim-avail-extern",
    "EntryExitInstrumenter": "ee-instrument",
    "Float2Int": "float2int",
    "ForceFunctionAttrs": "forceattrs",
    "GlobalDCE": "globaldce",
    "GlobalOpt": "globalopt",
    "GlobalSplit": "globalsplit",
    "IndVarSimplify": "indvars",
    "InferFunctionAttrs": "inferattrs",
    "Inliner": "inline",
    "InstCombine": "instcombine",
    "InstructionNamer": "instnamer",
    "InstSimplify": "instsimplify",
    "InvalidateAllAnalyses": "invalidate<all>",
    "LibCallsShrinkWrap": "libcalls-shrinkwrap",
    "LoopExtractor": "loop-extract",
    "LoopFullUnroll": "loop-unroll-full",
    "LoopFuse": "loop-fusion",
    "LoopIdiomRecognize": "loop-idiom",
    "LoopInstSimplify": "loop-instsimplify",
    "LoopLoadElimination": "loop-load-elim",
    "LoopSimplifyCFG": "loop-simplifycfg",
    "LoopStrengthReduce": "loop-reduce",
    "LowerExpectIntrinsic": "lower-expect",
    "LowerTypeTests": "lowertypetests",
    "MemCpyOpt": "memcpyopt",
    "MemProfRemoveInfo": "memprof-remove-attributes",
    "MergedLoadStoreMotion": "mldst-motion",
    "MergeFunctions": "mergefunc",
    "NewGVN": "newgvn",
    "NoRecurseLTOInference": "norecurse-lto-inference",
    "OpenMPOpt": "openmp-opt",
    "OpenMPOptCGSCC": "openmp-opt-cgscc",
    "PGOIndirectCallPromotion": "pgo-icall-prom",
    "PostOrderFunctionAttrs": "function-attrs",
    "PrintModule": "print",
    "Promote": "mem2reg",
    "RecomputeGlobalsAA": "recompute-globalsaa",
    "RegToMem": "reg2mem",
    "ReversePostOrderFunctionAttrs": "rpo-function-attrs",
    "SimplifyCFG": "simplifycfg",
    "Sinking": "sink",
    "StripNonDebugSymbols": "strip-nondebug",
    "StripSymbols": "strip",
    "TailCallElim": "tailcallelim",
    "UnifyFunctionExitNodes": "mergereturn",
    "Verifier": "verify",
    "WarnMissedTransformations": "transform-warning",
    "WholeProgramDevirt": "wholeprogramdevirt",
}


def opt_name(class_name: str) -> str:
    """As in `sroa` for `SROAPass`. A name that is already opt's stays as it is."""
    if analysis := _ANALYSIS.match(class_name):
        return f"{analysis[1].lower()}<{opt_name(analysis[2])}>"
    bare = class_name.removeprefix("llvm::").removesuffix("Pass")
    return _IRREGULAR.get(bare) or _WORD_BREAK.sub("-", bare).lower()

"""What a language model's round makes of logs, boards and guesses that no machine here gives."""

import math
import sys

import pytest
from harness import SOURCE

sys.path[:0] = [str(SOURCE / "workloads" / name) for name in ("llm", "inference")]

from adapters.protocol import Wrong  # noqa: E402
from language import check, logs, traps  # noqa: E402
from language.server import Answer, Offload, read_guess  # noqa: E402
from language.texts import Passage  # noqa: E402

# In llama.cpp's format. It first loads without weights, to see how many layers fit.
CUDA_LOG = """\
system_info: n_threads = 1 / 6 | CUDA : ARCHS = 870 | USE_GRAPHS = 1 | CPU : NEON = 1 |
load_tensors: offloaded 29/29 layers to GPU
load_tensors:        CUDA0 model buffer size =     0.00 MiB
load_tensors: offloaded 20/29 layers to GPU
load_tensors:   CPU_Mapped model buffer size =   800.00 MiB
load_tensors:        CUDA0 model buffer size =  1200.00 MiB
llama_kv_cache:      CUDA0 KV buffer size =    20.00 MiB
sched_reserve:      CUDA0 compute buffer size =   100.00 MiB
sched_reserve:  CUDA_Host compute buffer size =     7.00 MiB
"""


@pytest.fixture
def orin(tmp_path, monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    (tmp_path / "dev/nvgpu").mkdir(parents=True)
    (tmp_path / "proc").mkdir()
    (tmp_path / "proc/cpuinfo").write_text("processor\t: 0\nFeatures\t: fp asimd asimddp\n")
    return str(tmp_path)


def test_the_last_load_in_a_log_counts_and_only_the_gpus_buffers():
    assert logs.layers_offloaded(CUDA_LOG) == 20
    assert logs.gpu_buffer_bytes(CUDA_LOG) == 1320 * 2**20


def test_flash_attention_is_what_the_server_settled_on():
    auto = "llama_context: flash_attn    = auto\nFlash Attention was auto, set to "
    assert logs.has_flash_attention(auto + "enabled")
    assert not logs.has_flash_attention(auto + "disabled")
    assert not logs.has_flash_attention("llama_context: flash_attn    = 0")


def test_a_build_is_held_against_the_instructions_that_its_cpu_has(orin):
    used = logs.cpu_features(CUDA_LOG)
    assert used == ["NEON"]
    assert "dot product" in traps.ignored_instructions(used, orin)["vector_instructions"]
    assert not traps.ignored_instructions(["DOTPROD", "NEON"], orin)
    assert not traps.ignored_instructions([], orin)


def test_layers_on_the_cpu_are_a_trap_only_beside_a_gpu(orin):
    assert "9 of 29 layers" in traps.layers_left(Offload(20), 29, orin)["gpu_unused"]
    assert "all 29 layers" in traps.layers_left(Offload(), 29, orin)["gpu_unused"]
    assert not traps.layers_left(Offload(29), 29, orin)
    assert not traps.layers_left(Offload(), 29, orin + "/proc")


def test_a_start_token_counts_and_a_space_that_the_tokeniser_adds_is_not_sent():
    plan = {"start_token": 1, "adds_space": True, "prompt": [[7, " old"], [8, " man"], [9, ","]]}
    assert Passage("prompt", plan).first(6) == ([1, 7, 8, 9, 7, 8], "old man, old man")


def test_the_distance_is_the_probability_that_is_not_shared():
    one, other = [(b"a", 0.6), (b"b", 0.3)], [(b"a", 0.5), (b"c", 0.2)]
    assert check.distance(one, other) == pytest.approx(0.4)
    assert check.distance(one, one) == pytest.approx(0)


def test_an_answer_may_part_from_the_reference_only_at_a_near_tie():
    guesses = [[(b" a", 0.9)], [(b" b", 0.5), (b" c", 0.4), (b" d", 0.05)], [(b" e", 1)]]
    reference = check.Reference([], [" a", " b", " e"], guesses)

    def answer(*words):
        return Answer(0, [], list(words), len(words), 0, 0, [])

    check.check_answer(answer(" a", " c", " anything"), reference)
    with pytest.raises(Wrong, match="token 2 of its answer is ' d'"):
        check.check_answer(answer(" a", " d", " e"), reference)
    with pytest.raises(Wrong, match="nothing but 'G'"):
        check.check_answer(answer(*"G" * 20), check.Reference([], [], []))


def test_a_model_that_knows_only_the_commonest_words_writes_garbage():
    words = [" the", " cat", ",", " sat"] * 9
    plan = {"start_token": None, "adds_space": False, "check": list(enumerate(words))}
    with pytest.raises(Wrong, match="real next word 7.5%"):
        check.check_sense([[(b",", 0.2), (b" the", 0.1)]] * 24, Passage("check", plan))


def test_a_guess_with_two_special_tokens_is_no_distance_from_itself():
    tokens = [([], 0.5), ([46], 0.3), ([], 0.1)]
    guess = read_guess({"top_logprobs": [{"bytes": b, "logprob": math.log(p)} for b, p in tokens]})
    assert guess == [(b"", pytest.approx(0.6)), (b".", pytest.approx(0.3))]
    assert check.distance(guess, guess) == pytest.approx(0)


def test_a_probability_that_is_no_number_is_wrong():
    with pytest.raises(Wrong, match="not numbers"):
        read_guess({"top_logprobs": [{"bytes": [33], "logprob": None}]})

// The texts that every language model is given. Changing one changes the
// workload's version.
//
// They are cut before each space and each mark, and a piece that is not one
// token of the model's vocabulary is left out. So no tokeniser is needed, and a
// server that takes only text arrives at the same tokens.
#ifndef BOARDBENCH_WORKLOADS_LLM_PASSAGES_H_
#define BOARDBENCH_WORKLOADS_LLM_PASSAGES_H_

namespace boardbench::llm {

// Repeated to the length of the prompt. A model goes on repeating it, so even
// a server that cannot be told to ignore the end of text does not stop early.
inline constexpr char kPromptPassage[] =
    " every day the old man would walk down to the water, look at the small "
    "white house on the other side, and think about how long it had been since "
    "he last went there, and then";

// The model guesses each next word of this. It starts unlike the prompt, so
// that it leaves nothing of use in a cache.
inline constexpr char kCheckPassage[] =
    " When the children came home from school, their mother was still at work. "
    "They put their books on the table and went out to play in the park, "
    "because it was a very nice day. After a few hours it started to get dark, "
    "so they had to go back to the house. Their father made them something to "
    "eat, and asked what they had done at school. One of the girls said that "
    "she would like to learn more about the history of the world, and that she "
    "was going to read a book about it at the end of the week.";

}  // namespace boardbench::llm

#endif  // BOARDBENCH_WORKLOADS_LLM_PASSAGES_H_

#include "records/chat.h"

#include <gtest/gtest.h>

namespace libreward {
namespace {

TEST(ChatTokens, OfEachFamilyAreRemoved) {
  for (const char* ending :
       {"<|im_end|>", "<|eot_id|>", "</s>", "<｜end▁of▁sentence｜>", "<end_of_turn><eos>"}) {
    EXPECT_EQ(without_chat_tokens(std::string("So six.") + ending), "So six.") << ending;
  }
  EXPECT_EQ(without_chat_tokens("<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|message|>Six."),
            "Hm.\nSix.");
}

TEST(ChatTokens, MathematicsAndThinkTagsStay) {
  for (const char* text :
       {"<think>a<|x|>b</think>", "0<|x - 1|>0", "1<|a+b+c|>0", "[0, 1] <|cut off", "<", ""}) {
    EXPECT_EQ(without_chat_tokens(text), text);
  }
}

TEST(AfterPrompt, SurvivesWhatDecodingDoesToThePrompt) {
  const std::string prompt = "<|user|>\nWhat is caf\u0065\u0301 times 2 ?<|assistant|>\n";
  for (const std::string& decoded : {prompt, "<s> " + prompt, prompt.substr(14), "\uFFFD" + prompt.substr(24),
                                     std::string("<|user|>\nWhat is caf\u00e9 times 2?<|assistant|>\n")}) {
    EXPECT_EQ(after_prompt(decoded + " Two.<|assistant|>\nNo.", prompt), " Two.<|assistant|>\nNo.")
        << decoded;
  }
}

TEST(AfterPrompt, AnEchoOfThePromptStaysInTheResponse) {
  EXPECT_EQ(after_prompt("What is two? What is two? Two.", "What is two?"), " What is two? Two.");
}

TEST(AfterPrompt, AnotherPromptIsNotFound) { EXPECT_FALSE(after_prompt("Is it six? Yes.", "What is two?")); }

}  // namespace
}  // namespace libreward

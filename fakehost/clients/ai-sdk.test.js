import assert from "node:assert/strict";
import { test } from "node:test";
import { generateText, streamText } from "ai";
import { createOpencode } from "ai-sdk-provider-opencode-sdk";
import { serve } from "./serve.js";

const replies = [
  { match: "generate", steps: [{ say: "Generated." }] },
  {
    match: "stream",
    steps: [
      { say: "Reading. ", hold: "midway", tool: { name: "read", output: "alpha" } },
      { say: "Streamed." },
    ],
  },
];

// The provider keeps one client for the whole process, so both cases share a fake.
test("ai-sdk-provider-opencode-sdk against 1.19.5", { timeout: 60_000 }, async (t) => {
  const fake = await serve(t, { as: "1.19.5", replies });
  const provider = createOpencode({ baseUrl: fake.url, autoStartServer: false });
  t.after(() => provider.dispose());

  await t.test("generates a scripted reply", async () => {
    const result = await generateText({ model: provider("scripted/m"), prompt: "generate it" });
    assert.deepEqual(
      [result.text, result.finishReason, result.usage.outputTokens],
      ["Generated.", "stop", 5],
    );
  });

  await t.test("streams a scripted reply while the model still speaks", async () => {
    const result = streamText({ model: provider("scripted/m"), prompt: "stream it" });
    const pieces = [];
    for await (const piece of result.textStream) {
      pieces.push(piece);
      await fake.release("midway");
    }
    assert.deepEqual(pieces, ["Reading. ", "Streamed."]);
    assert.equal(await result.finishReason, "stop");
  });

  // The provider connects its stream only after it has sent the prompt, and often loses that race.
  await t.test("streams an instant reply every time", async () => {
    for (let i = 0; i < 20; i++) {
      assert.equal(await streamText({ model: provider("scripted/m"), prompt: "anything" }).text, "ok");
    }
  });
});

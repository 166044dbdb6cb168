// Plays the skirmish at the URL given, with a spectator who never reloads.

import assert from "node:assert/strict";
import { shoot, withChromium } from "./chromium.js";

await withChromium(async (open) => {
  const size = { width: 800, height: 520 };
  const player = await open(process.argv[2], size);
  const spectator = await open(process.argv[2], size);
  // The spectator's WebSocket hangs, as on an iPhone, so it follows by the fallback.
  await spectator.addInitScript(() => {
    window.WebSocket = class {
      close() {}
    };
  });
  await spectator.reload();
  const until = (page, text) => page.locator("h1", { hasText: text }).waitFor();
  const fighters = (page) => page.locator(".name, .buffs").allTextContents();
  const use = (skill) => player.getByRole("button", { name: skill }).click();

  await until(spectator, "Round 1");
  await use("Rally");
  await until(player, "Round 2: your turn");
  await use("Flurry");
  await until(player, "Knight: Flurry!");
  await player.reload();

  // Three blows of 2 + 5 each landed once, although the player saw none of them.
  for (const page of [player, spectator]) {
    await until(page, "Round 3: your turn");
    assert.deepEqual(await fighters(page), ["Knight 32/40", "", "Ogre 39/60", "Might ×3"]);
  }
  await use("Mend");
  await player.locator(".number", { hasText: "+8" }).waitFor();
  await shoot(player, "skirmish");
});

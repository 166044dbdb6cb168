// Works the ready-made controller at the link given: the stick to the right, a tilt forward, Recentre, and A.

import { shoot, withChromium } from "./chromium.js";

await withChromium(async (open) => {
  const page = await open(process.argv[2], { width: 720, height: 360 });
  await page.hover("#stick");
  const { x, y, width } = await page.locator("#stick").boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + 2 * width, y + width / 2);
  await page.mouse.up();

  const sensors = await page.context().newCDPSession(page);
  const tilt = (beta) => sensors.send("DeviceOrientation.setDeviceOrientationOverride", { alpha: 0, beta, gamma: 0 });
  await tilt(40);
  await page.click("#tilt");
  await page.getByText("Recentre").waitFor();
  await tilt(30);
  await page.waitForFunction(() => document.getElementById("knob").style.transform.includes("-27"));
  await page.click("#tilt");
  await page.click("#a");
  await shoot(page, "controller");
  await page.waitForTimeout(300);
});

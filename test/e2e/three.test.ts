import { describe, expect, test } from 'vitest';
import { expectAccessible, lacksChromium, openConsole, openPage, press, sees, soon } from './browser.ts';

/** As in a browser whose graphics driver is blocked. */
function takeWebGlAway() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind.startsWith('webgl') ? null : getContext.call(this, kind, ...rest);
  };
}

/** Gives a function that counts the scripts fetched so far that hold three.js. */
function watchForThree(page) {
  const scripts = [];
  page.on('response', (response) => response.url().endsWith('.js') && scripts.push(response.text().catch(() => '')));
  return async () => (await Promise.all(scripts)).filter((text) => text.includes('WebGLRenderer')).length;
}

/** The shares of a picture that are the colour of flame, and of ash in the light theme. */
async function coloursIn(png) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  const found = { flame: 0, ash: 0 };
  for (let at = 0; at < data.length; at += 4) {
    const [red, green, blue] = data.subarray(at, at + 3);
    if (red > 200 && green < 110 && blue < 60) found.flame += 4 / data.length;
    if (red < 110 && red > green && Math.abs(green - blue) < 8) found.ash += 4 / data.length;
  }
  return found;
}

describe.skipIf(lacksChromium)('the wildfire in 3D', () => {
  test('loads only when opened, follows the clock and the slider in one scene, and gives way to the map', async () => {
    const { api, page } = await openConsole();
    await api.start('fire', 'wildfire/normal', { status: 'agreed' }, { keepOpen: true, speed: 0 });
    const threeScripts = watchForThree(page);
    await page.goto('/incident?id=fire');
    await page.getByRole('group', { name: 'Map of the fire, realised and forecast' }).waitFor();
    expect(await threeScripts()).toBe(0);

    await press(page, '3D');
    const at = (minute) => page.getByRole('img', { name: `The fire in 3D at minute ${minute}.` });
    const colours = async (minute) => page.evaluate(coloursIn, (await at(minute).screenshot()).toString('base64'));
    const canvas = await at(0).elementHandle();
    expect(await threeScripts()).toBeGreaterThan(0);
    await soon(async () => (await colours(0)).flame).toBeGreaterThan(0);
    const ashAtFirst = (await colours(0)).ash;

    const placeOf = (label) =>
      page.locator(`[data-kind]:has(> b:text-is("${label}"))`).evaluate(({ style }) => style.transform);
    const north = await placeOf('North');
    await press(page, 'Turn left');
    await soon(() => placeOf('North')).not.toBe(north);
    const turned = await placeOf('North');
    await page.getByRole('button', { name: 'Bus 1' }).click();
    const parked = await placeOf('Bus 1');

    await api.post('/incidents/fire/advance', { id: 'on', seconds: 3_600 });
    await soon(async () => (await colours(60)).ash).toBeGreaterThan(ashAtFirst + 0.01);
    await sees(page, /\d+ hectares have burned by minute 60\. The plan of minute 0 forecast \d+ hectares by then/);
    expect(await placeOf('Bus 1')).not.toBe(parked);
    await expectAccessible(page);

    await page.getByLabel('Entry of the record').fill('2');
    await soon(async () => (await colours(0)).ash).toBeLessThan(ashAtFirst + 0.005);
    expect([await canvas.evaluate(({ isConnected }) => isConnected), await placeOf('North')]).toEqual([true, turned]);

    await canvas.evaluate((element) => element.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext());
    await sees(page, 'The browser has stopped the 3D view. Here is the map instead.');

    const plain = await openPage(api);
    const plainScripts = watchForThree(plain);
    await plain.addInitScript(takeWebGlAway);
    await plain.goto('/incident?id=fire&map=3d');
    await sees(plain, 'This browser has no WebGL');
    await plain.getByRole('button', { name: 'school-road: open' }).waitFor();
    expect(await plainScripts()).toBe(0);
  });
});

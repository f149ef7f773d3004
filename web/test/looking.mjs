// Reading what the audition page and the editor show.

export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

export const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

export async function slide(page, id, value) {
  await page.locator(id).evaluate((slider, value) => {
    slider.value = value;
    slider.dispatchEvent(new Event('input', { bubbles: true }));
  }, value);
}

/**
 * The pixels of a cell's picture that are this much redder than blue: how many, and their box in shares of the cell.
 * The stage is blue and grey, so they are skin, hair and shoes, or at a higher `least` the vertices that a bone lights.
 */
export async function warmPixels(cell, least = 20) {
  await drawn(cell.page());
  const png = await cell.screenshot({ style: '.cell > * { visibility: hidden; }' });
  const measure = async ([base64, least]) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const [{ width, height }, pen] = [image, new OffscreenCanvas(image.width, image.height).getContext('2d')];
    pen.drawImage(image, 0, 0);
    const [{ data }, box] = [pen.getImageData(0, 0, width, height), { count: 0, left: 1, right: 0, top: 1, bottom: 0 }];
    for (let i = 0; i < width * height; i++) {
      if (data[4 * i] - data[4 * i + 2] < least) continue;
      const [x, y] = [(i % width) / width, Math.floor(i / width) / height];
      Object.assign(box, { count: box.count + 1, left: Math.min(box.left, x), right: Math.max(box.right, x) });
      Object.assign(box, { top: Math.min(box.top, y), bottom: Math.max(box.bottom, y) });
    }
    return box;
  };
  return cell.page().evaluate(measure, [png.toString('base64'), least]);
}

/** The controls that are under 30 px high. A checkbox is as high as its label. */
export function lowControls(page) {
  return page.locator(':is(button, select, input, summary, [role=treeitem]):visible').evaluateAll((all) => {
    const isLow = (control) => (control.type === 'checkbox' ? control.closest('label') : control).offsetHeight < 30;
    return all.filter(isLow).map(({ outerHTML }) => outerHTML);
  });
}

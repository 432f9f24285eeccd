import { z } from 'zod';
import { isBlank, median, quoted } from './table.ts';

export const placeSchema = z.strictObject({ lat: z.number().min(-85).max(85), lon: z.number().min(-180).max(180) });

type Place = z.infer<typeof placeSchema>;

const NUMBER = String.raw`([-+]?\d{1,3}(?:\.\d{1,30})?)`;
const DECIMAL = String.raw`([-+]?\d{1,3}[.,]\d{1,30})`;
/** Well-known text and GeoJSON put the longitude first. */
const LON_LAT = new RegExp(String.raw`(?:point ?\(|coordinates\W{1,4}\[) ?${NUMBER}[ ,]{1,3}${NUMBER} ?[)\]]`, 'i');
/** Alone, or in brackets after an address. */
const LAT_LON = new RegExp(String.raw`(?:^|\( ?)${DECIMAL}°?[ ,;]{1,3}${DECIMAL}°? ?\)?$`);

function degreesIn(text = ''): number {
  const plain = text.normalize('NFKC').replace(/^[−–]/, '-').replace(',', '.');
  const [, digits = 'NaN', side = ''] = /^([-+]?\d{1,12}(?:\.\d*)?(?:e[-+]?\d+)?) ?°? ?([NSEW])?$/i.exec(plain) ?? [];
  return /[SW]/i.test(side) ? -Math.abs(Number(digits)) : Number(digits);
}

export function placeInCell(cell: string): Place | null {
  const text = cell.replace(/\s+/g, ' ').replaceAll('−', '-');
  const [, lon, lat] = LON_LAT.exec(text) ?? [];
  if (lat) return { lat: degreesIn(lat), lon: degreesIn(lon) };
  const [, first, second] = LAT_LON.exec(text) ?? [];
  return first ? { lat: degreesIn(first), lon: degreesIn(second) } : null;
}

/** The place, or why the row has none. The two columns come first, and the single cell stands in for them. */
export function placeOf(lat: string, lon: string, location: string): Place | string {
  const apart = !isBlank(lat) && !isBlank(lon);
  if (!apart && isBlank(location)) return 'has no coordinates';
  const place = apart ? { lat: degreesIn(lat), lon: degreesIn(lon) } : placeInCell(location);
  const written = (): string => (apart ? `${quoted(lat)}, ${quoted(lon)}` : quoted(location));
  if (!place || !placeSchema.safeParse(place).success)
    return `${written()} is not a latitude and a longitude in degrees`;
  if (place.lat === 0 || place.lon === 0) return `${written()} stands for an unknown place`;
  const rounded = (degrees: number): number => Math.round(degrees * 1e6) / 1e6 + 0;
  return { lat: rounded(place.lat), lon: rounded(place.lon) };
}

export function middleOf(places: Place[]): Place {
  return { lat: median(places.map(({ lat }) => lat)) ?? 0, lon: median(places.map(({ lon }) => lon)) ?? 0 };
}

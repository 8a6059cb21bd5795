/**
 * Looks up the forecast.
 * @param city A city's name in English.
 * @tool
 */
export function forecast(city: string, /** @integer */ days = 1): { highs: number[] } {
  return { highs: Array.from({ length: days }, () => city.length) };
}

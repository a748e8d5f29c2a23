export { ComposedChart } from './composed-chart';
export type { ChartMarkers, ChartObjectOptions, ComposedChartProps } from './props';

// What the page uses of dagre, which the build puts before the page's own script.
declare namespace dagre {
  interface Place {
    x: number;
    y: number;
  }

  namespace graphlib {
    class Graph {
      setGraph(options: object): void;
      setNode(name: string, size: object): void;
      setEdge(from: string, to: string, label: object): void;
      node(name: string): Place;
      /** Only an edge whose label has a size gets a place. */
      edge(from: string, to: string): { points: Place[] } & (Place | { x?: undefined });
    }
  }

  function layout(graph: graphlib.Graph): void;
}

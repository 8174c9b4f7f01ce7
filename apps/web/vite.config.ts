import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import manifest from "../../package.json" with { type: "json" };

/** Names Home's code in the page itself, so that a cold start waits for one round trip. */
const preloadLaunch: Plugin = {
  name: "preload-launch",
  transformIndexHtml(_html, { bundle = {}, chunk: entry }) {
    const launch = Object.values(bundle).find(
      (file) => file.type === "chunk" && file.name === "launch",
    );
    const link = (rel: string) => (name: string) => ({
      tag: "link",
      attrs: { rel, crossorigin: true, href: `/${name}` },
      injectTo: "head",
    });
    return [
      ...[launch.fileName, ...launch.imports]
        .filter((name) => name !== entry.fileName)
        .map(link("modulepreload")),
      ...[...launch.viteMetadata.importedCss].map(link("stylesheet")),
    ];
  },
};

export default defineConfig({
  root: import.meta.dirname,
  publicDir: "../../public",
  build: {
    outDir: "../../dist/web",
    emptyOutDir: true,
    target: "safari17",
    reportCompressedSize: false,
    modulePreload: { polyfill: false },
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
  },
  define: { "import.meta.env.APP_VERSION": JSON.stringify(manifest.version) },
  worker: { format: "es" },
  plugins: [
    react(),
    preloadLaunch,
    VitePWA({
      strategies: "injectManifest",
      srcDir: "src/service-worker",
      filename: "sw.ts",
      injectRegister: false,
      // `npm start -- --json` may build first, and prints nothing else.
      integration: { configureCustomSWViteBuild: (config) => void (config.logLevel = "warn") },
      includeManifestIcons: false,
      injectManifest: { globPatterns: ["**/*.{js,css,html,svg,png}"], rollupFormat: "iife" },
      manifest: {
        id: "/",
        name: "Lapdesk",
        short_name: "Lapdesk",
        description: "Run your coding agents from an iPad.",
        start_url: "/",
        display: "standalone",
        background_color: "#f4f4f6",
        theme_color: "#f4f4f6",
        icons: [
          { src: "/icon-192.png", sizes: "192x192", type: "image/png" },
          { src: "/icon-512.png", sizes: "512x512", type: "image/png", purpose: "any maskable" },
        ],
      },
    }),
  ],
});

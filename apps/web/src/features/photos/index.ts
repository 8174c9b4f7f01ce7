export { type Imported, importFiles, importPhotos } from "./import";

import { Construct } from 'constructs';
import { Plane } from './plane';
import { emptyKustomization } from './plane-files';

export interface SideFilesProps {
  /** The folder to write to, within the outdir, such as `administrator/aws`. */
  readonly folder: string;

  /** Gives each file's text by its name. It is called at synth. */
  readonly files: () => Readonly<Record<string, string>>;
}

const TAKEN = ['control-plane', 'flux', 'argo-cd', 'kubectl', 'package', 'targets', 'planes', 'templates'];

/** Files that synth writes for people, outside the folders that GitOps applies. */
export class SideFiles extends Construct {
  constructor(scope: Construct, id: string, { folder, files }: SideFilesProps) {
    super(scope, id);
    const inside = (path: string) => {
      if (/^\w[\w.-]*(\/\w[\w.-]*)*$/.test(path)) return path;
      throw new Error(`${this.node.path}: "${path}" is not a plain relative path. Write it like administrator/aws.`);
    };
    const [top = folder] = inside(folder).split('/');
    if (TAKEN.includes(top)) throw new Error(`${this.node.path}: ${top}/ holds manifests. Choose another folder.`);
    const plane = Plane.of(this);
    plane.claim(`the folder ${folder}`, this, 'Choose another.');
    plane.sideFiles.add(this, () => ({
      ...emptyKustomization(top),
      ...Object.fromEntries(Object.entries(files()).map(([name, text]) => [`${folder}/${inside(name)}`, text])),
    }));
  }
}

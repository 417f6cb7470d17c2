"""PBFormer's keys in Detectron2's config. The defaults are the paper's model."""

from detectron2.config import CfgNode

from . import data, modeling  # noqa: F401  (importing them registers the datasets and the model)


def add_pbformer_config(cfg: CfgNode) -> None:
    """Add PBFormer's keys to ``cfg``, as from Detectron2's ``get_cfg()``."""
    _add_model(cfg.MODEL)
    _add_data(cfg)
    _add_solver(cfg.SOLVER)
    # One of iou, tiou, deteval and mmocr. Checkpoints and thresholds are always chosen by iou.
    cfg.TEST.PROTOCOL = "iou"


def _add_model(model: CfgNode) -> None:
    model.PBFORMER = CfgNode()
    # Texts with a lower score are left out of the results.
    model.PBFORMER.SCORE_THRESHOLD = 0.4
    # Pad every image to a square. Either way, its sides are padded to multiples of 32.
    model.PBFORMER.SQUARE = True
    # Also predict where there is text too fine to outline, and run those places again, larger.
    # This needs INPUT.MIN_SIZE_TEST 0, with which the model is given the whole photo.
    model.PBFORMER.ZOOM = False
    # With ZOOM, that map has the middle, the height and the angle of every line, for a tracer.
    model.PBFORMER.LINE_MAP = False
    # fast, normal or best: as `pbformer detect --effort`, for evaluation and DefaultPredictor.
    model.PBFORMER.EFFORT = "normal"
    # If the model has a LineTracer, export it and the first stage's wide convolutions in int8.
    model.PBFORMER.INT8 = False
    # Run the network through torch.compile, with CUDA graphs when it predicts on a GPU.
    model.PBFORMER.COMPILE = False

    model.TRUNK = CfgNode()
    # A timm model. MODEL.BACKBONE.FREEZE_AT freezes its first stages: 1 is the stem.
    model.TRUNK.NAME = "resnet50.a1_in1k"
    # Download its ImageNet weights when training starts without MODEL.WEIGHTS.
    model.TRUNK.PRETRAINED = True
    model.TRUNK.FROZEN_BN = True

    model.FUSION = CfgNode()
    # CPA, NoFusion, FPN, FPNWithCPA or AdaptiveScaleFusion.
    model.FUSION.NAME = "CPA"
    model.FUSION.WIDTH = 256
    model.FUSION.NORM = "GN"
    # Size of the finest level, in percent of the trunk's: 128 makes 100 x 100 into 128 x 128.
    model.FUSION.ENLARGE = 128

    head = model.PB_HEAD = CfgNode()
    head.NAME = "PBTransformerHead"
    # DeformableEncoder or NoEncoder.
    head.ENCODER = "DeformableEncoder"
    head.ENCODER_LAYERS = 2
    # Tell the encoder where each cell is. A model that trains on small crops is better without.
    head.ENCODE_POSITIONS = True
    # The paper predicts in shares of its image. These are shares of a square of this many pixels,
    # so they mean the same in an image of any size. With 0, a model works only at one size.
    head.CANVAS = 800
    # LearnedQueries, TwoStageQueries or DenseProposals.
    head.QUERIES = "LearnedQueries"
    # For DenseProposals this is per 640 x 640 pixels, and only in training.
    head.NUM_QUERIES = 300
    # DeformableDecoder. For proposals, also TwoStageDecoder, IterativeDeformableDecoder or
    # GridDecoder.
    head.DECODER = "DeformableDecoder"
    head.DECODER_LAYERS = 2
    # Move the reference points after each DeformableDecoder layer: "Ref." in Table 3.
    head.REFINE_REFERENCES = True
    head.HEADS = 8
    head.SAMPLING_POINTS = 4
    head.FEEDFORWARD = 1024
    head.DROPOUT = 0.1
    # If positive, the encoder's own sizes. It runs on every cell, so a lighter one saves much time.
    head.ENCODER_HEADS = 0
    head.ENCODER_POINTS = 0
    head.ENCODER_FEEDFORWARD = 0

    look = model.SECOND_LOOK = CfgNode()
    # LineTracer follows each line from the candidates, at full resolution, and cuts it into words.
    # StripTransformer is version 0.4's, which looks at each candidate alone.
    # If empty, the head's answers are the results.
    look.NAME = ""
    # A model whose second look this one starts as, if MODEL.WEIGHTS have none.
    look.WEIGHTS = ""
    look.WIDTH = 128
    look.LAYERS = 2

    model.SHAPE = CfgNode()
    # PolynomialBand, UnconstrainedBand (trained with Eq. 5), PolygonPoints or BezierCurves.
    model.SHAPE.NAME = "PolynomialBand"
    # The order of a band's polynomials (Table 8).
    model.SHAPE.ORDER = 2
    # Points a side that the loss compares (Table 7).
    model.SHAPE.POINTS = 24

    loss = model.PB_LOSS = CfgNode()
    # Eq. 10 and Eq. 12: lambda, alpha and gamma.
    loss.FOCAL_WEIGHT = 2.0
    loss.FOCAL_ALPHA = 0.25
    loss.FOCAL_GAMMA = 2.0
    # Eq. 7, and the unit that it measures in: the "image", as in the paper, or each "text".
    loss.FIT_WEIGHT = 1.0
    loss.FIT_UNIT = "image"
    # Near 45 degrees, accept a band whichever of its sides it calls the top.
    loss.EITHER_NAMING = False
    # One minus an estimate of the IoU, beside Eq. 7.
    loss.OVERLAP_WEIGHT = 0.0
    # Train a matched score on how well its outline fits, and not towards 1.
    loss.SCORE_BY_OVERLAP = False
    # If positive, every query that overlaps a text learns its shape, the unmatched ones with this
    # weight, and no other query does. Duplicates then converge, which makes them easy to tell.
    loss.DUPLICATE_WEIGHT = 0.0
    # If positive, a crop with more texts counts as one with this many, or pages would drown photos.
    # Likewise, the hundred duplicates of a close-up's one word then count as one.
    loss.CROWD = 0
    # If positive, the encoder also learns a mask of the text, which is used only in training.
    loss.MASK_WEIGHT = 0.0


def _add_data(cfg: CfgNode) -> None:
    # In DATASETS.TRAIN, VAL and TEST, a dataset is a registered name or the path of its labels.
    # How often each of TRAIN is drawn from. If empty, every photo is drawn as often as any other.
    cfg.DATASETS.WEIGHTS = ()
    # Those of TRAIN that label lines, for a model of words. Only their one-word lines teach words.
    cfg.DATASETS.LINES = ()
    # The best checkpoint and its threshold are chosen on these.
    cfg.DATASETS.VAL = ()
    # If there are none, this share of the training photos is held out in their place.
    cfg.DATASETS.HOLD_OUT = 0.05

    # For models of 0.2 and 0.3, which don't zoom: if positive, an image of fine print is run a
    # second time, with a long side of up to this.
    cfg.INPUT.PAGE_SIZE_TEST = 0

    crops = cfg.INPUT.CROPS = CfgNode()
    # Each batch is square crops of one of these sizes. SOLVER.IMS_PER_BATCH counts crops of the
    # first size; batches of another size hold about as many pixels.
    crops.SIZES = (800,)
    # How much larger than at test time the photo is, drawn evenly on a log scale.
    crops.ZOOM = (0.6, 1.6)
    # The share of crops that are turned by any angle. The others tilt by a few degrees.
    crops.TURNED = 0.1
    # The share of the largest crops that are zoomed until the photo's longest text fills them.
    crops.CLOSE_UP = 0.0
    # With MODEL.PBFORMER.ZOOM, the share of crops whose text is too fine to outline.
    crops.DISTANT = 0.15
    # The share of photos that are first cut down to one text.
    crops.TIGHT = 0.0
    # A text that loses more than this share of its area to the crop becomes an ignored region.
    crops.MOST_CUT = 0.15
    # The share of crops that `pbformer synth` renders, and of real ones that it adds words to.
    crops.SYNTHETIC = 0.0
    crops.PASTED = 0.0
    # Font files and folders for those. If empty, the bundled fonts, which are Latin.
    crops.FONTS = ()

    # Each process keeps this much of its decoded photos, and its workers share them.
    cfg.DATALOADER.CACHE_MB = 1000
    # If positive, this much of the latest batches stays on the device, and a step that would wait
    # for the workers learns from one of those again. The run then depends on the machine's speed.
    cfg.DATALOADER.REPLAY_MB = 0


def _add_solver(solver: CfgNode) -> None:
    # The second look's batch. If it is 0, or IMS_PER_BATCH is, that stage stays as it is.
    solver.STRIPS_PER_BATCH = 192
    # How many times its candidates are found, in a run that also changes the first stage.
    solver.PROPOSAL_ROUNDS = 3
    # AdamW, or Muon for the weight matrices with AdamW for the rest.
    solver.OPTIMIZER = "AdamW"
    # The trunk's rate, as a share of SOLVER.BASE_LR.
    solver.TRUNK_LR_FACTOR = 0.1
    # All gradients together are scaled down to this norm.
    solver.MAX_GRADIENT_NORM = 0.1
    # The last share of a run, in which WarmupLinearLR falls to 0. Until then its rate is level.
    solver.DECAY_SHARE = 1.0
    # Decay of the running average of the weights that is scored and saved. 0 turns it off.
    solver.AVERAGE_DECAY = 0.0
    # If positive, the schedule follows the clock and ends after this long, or at SOLVER.MAX_ITER.
    solver.MAX_MINUTES = 0.0

"""The works that a report can cite. A stage's methods name them in place, as [@cox1972, @efron1977]."""

CITATIONS = {
    "munquad2023": "Munquad S, Das AB (2023). DeepAutoGlioma: a deep learning autoencoder-based multi-omics "
    "data integration and classification tools for glioma subtyping. BioData Mining 16:32. "
    "doi:10.1186/s13040-023-00349-7",
    "tian2022": "Tian J et al. (2022). Deep learning algorithm reveals two prognostic subtypes in patients "
    "with gliomas. BMC Bioinformatics 23:417. doi:10.1186/s12859-022-04970-x",
    "benjamini1995": "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and "
    "powerful approach to multiple testing. J R Stat Soc B 57:289–300. "
    "doi:10.1111/j.2517-6161.1995.tb02031.x",
    "calinski1974": "Caliński T, Harabasz J (1974). A dendrite method for cluster analysis. "
    "Communications in Statistics 3:1–27. doi:10.1080/03610927408827101",
    "cox1972": "Cox DR (1972). Regression models and life-tables. J R Stat Soc B 34:187–220. "
    "doi:10.1111/j.2517-6161.1972.tb00899.x",
    "efron1977": "Efron B (1977). The efficiency of Cox’s likelihood function for censored data. "
    "J Am Stat Assoc 72:557–565. doi:10.1080/01621459.1977.10480613",
    "graf1999": "Graf E, Schmoor C, Sauerbrei W, Schumacher M (1999). Assessment and comparison of "
    "prognostic classification schemes for survival data. Stat Med 18:2529–2545. "
    "doi:10.1002/(SICI)1097-0258(19990915/30)18:17/18<2529::AID-SIM274>3.0.CO;2-5",
    "haghverdi2018": "Haghverdi L, Lun ATL, Morgan MD, Marioni JC (2018). Batch effects in single-cell "
    "RNA-sequencing data are corrected by matching mutual nearest neighbors. Nat Biotechnol 36:421–427. "
    "doi:10.1038/nbt.4091",
    "harrell1982": "Harrell FE, Califf RM, Pryor DB, Lee KL, Rosati RA (1982). Evaluating the yield of "
    "medical tests. JAMA 247:2543–2546. doi:10.1001/jama.1982.03320430047030",
    "hennig2007": "Hennig C (2007). Cluster-wise assessment of cluster stability. "
    "Comput Stat Data Anal 52:258–271. doi:10.1016/j.csda.2006.11.025",
    "horn1965": "Horn JL (1965). A rationale and test for the number of factors in factor analysis. "
    "Psychometrika 30:179–185. doi:10.1007/BF02289447",
    "monti2003": "Monti S, Tamayo P, Mesirov J, Golub T (2003). Consensus clustering: a resampling-based "
    "method for class discovery and visualization of gene expression microarray data. "
    "Machine Learning 52:91–118. doi:10.1023/A:1023949509487",
    "tibshirani2001": "Tibshirani R, Walther G, Hastie T (2001). Estimating the number of clusters in a data "
    "set via the gap statistic. J R Stat Soc B 63:411–423. doi:10.1111/1467-9868.00293",
    "sundararajan2017": "Sundararajan M, Taly A, Yan Q (2017). Axiomatic attribution for deep networks. "
    "Proceedings of Machine Learning Research 70:3319–3328.",
    "kaplan1958": "Kaplan EL, Meier P (1958). Nonparametric estimation from incomplete observations. "
    "J Am Stat Assoc 53:457–481. doi:10.1080/01621459.1958.10501452",
    "pedregosa2011": "Pedregosa F et al. (2011). Scikit-learn: machine learning in Python. "
    "J Mach Learn Res 12:2825–2830.",
    "rousseeuw1987": "Rousseeuw PJ (1987). Silhouettes: a graphical aid to the interpretation and validation "
    "of cluster analysis. J Comput Appl Math 20:53–65. doi:10.1016/0377-0427(87)90125-7",
    "rubin1981": "Rubin DB (1981). The Bayesian bootstrap. Ann Stat 9:130–134. doi:10.1214/aos/1176345338",
    "shen2009": "Shen R, Olshen AB, Ladanyi M (2009). Integrative clustering of multiple genomic data types "
    "using a joint latent variable model with application to breast and lung cancer subtype analysis. "
    "Bioinformatics 25:2906–2912. doi:10.1093/bioinformatics/btp543",
    "gevaert2015": "Gevaert O (2015). MethylMix: an R package for identifying DNA methylation-driven genes. "
    "Bioinformatics 31:1839–1841. doi:10.1093/bioinformatics/btv020",
    "grambsch1994": "Grambsch PM, Therneau TM (1994). Proportional hazards tests and diagnostics based on "
    "weighted residuals. Biometrika 81:515–526. doi:10.1093/biomet/81.3.515",
    "young2010": "Young MD, Wakefield MJ, Smyth GK, Oshlack A (2010). Gene ontology analysis for RNA-seq: "
    "accounting for selection bias. Genome Biology 11:R14. doi:10.1186/gb-2010-11-2-r14",
}
